"""A server's life: take the port, bring the sessions up, serve, and shut down in order."""

import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

import anyio
from websockets.asyncio.server import serve

from hanoi_stream.client.socket import is_loopback
from hanoi_stream.errors import BadRequest
from hanoi_stream.live.session import Session
from hanoi_stream.live.sessions import Sessions
from hanoi_stream.live.store import Store
from hanoi_stream.server.access import Access
from hanoi_stream.server.archive import Archive
from hanoi_stream.server.clients import Clients
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.edge import Edges
from hanoi_stream.server.launch import launch_session
from hanoi_stream.server.listener import BACKLOG, Listener
from hanoi_stream.server.metrics import Counts, Metrics
from hanoi_stream.server.pages import Pages
from hanoi_stream.server.router import Router
from hanoi_stream.server.settings import Launch, Settings
from hanoi_stream.server.streams import Streams
from hanoi_stream.sources.files import open_broadcast
from hanoi_stream.stream.tasks import background

MAX_REQUEST_BYTES = 2**16
_HANDSHAKE_SECONDS = 10.0
_GOODBYE_SECONDS, _CATCH_UP_SECONDS = 1.5, 1.0

# The library logs each request line, token included, and a traceback for each port scan.
_library_log = logging.Logger("websockets")
_library_log.parent = logging.getLogger(__name__)
_library_log.setLevel(logging.ERROR)
_library_log.addFilter(
    lambda record: record.msg in ("connection handler failed", "process_request failed")
)


@dataclass(frozen=True)
class Running:
    url: str
    session: Session


@asynccontextmanager
async def run_server(
    settings: Settings,
    launch: Launch,
    opening_store: AbstractAsyncContextManager[Store],
) -> AsyncIterator[Running]:
    """Serves while the block runs. All that can be refused is checked before any session changes."""
    counts = Counts()
    clients = Clients(settings.max_clients, settings.stall_timeout, counts)
    tls = _tls_context(*settings.tls) if settings.tls else None
    with Listener(settings.host, settings.port, clients.lobby_places) as listener:
        address, port = listener.getsockname()[:2]
        access = Access(settings, on_loopback=is_loopback(address))
        async with opening_store as store:
            with closing(Sessions(store, open_broadcast)) as sessions:
                async with background() as tasks:
                    archive = Archive(settings.folder, tasks)
                    session = await launch_session(sessions, launch)
                    if settings.record:
                        sessions.on_session = archive.start
                        for stored in sessions:
                            archive.start(stored)
                    pages = Pages(
                        sessions,
                        settings.folder,
                        access,
                        Metrics(counts, archive.lags),
                        lambda: [*filter(None, [store.problem]), *archive.problems()],
                    )
                    streams = Streams(
                        sessions, settings.folder, Edges(tasks, counts), counts
                    )
                    router = Router(
                        listener, sessions, access, clients, streams, pages, counts
                    )
                    tasks.start_soon(clients.sweep_forever)
                    tasks.start_soon(store.watch, sessions.match)
                    try:
                        async with _accepting(tls, router):
                            host = (
                                f"[{settings.host}]"
                                if ":" in settings.host
                                else settings.host
                            )
                            yield Running(
                                f"{'wss' if tls else 'ws'}://{host}:{port}", session
                            )
                    finally:
                        with anyio.CancelScope(shield=True):
                            await sessions.hold()
                            with anyio.move_on_after(_CATCH_UP_SECONDS):
                                await archive.catch_up()


@asynccontextmanager
async def _accepting(tls: ssl.SSLContext | None, router: Router) -> AsyncIterator[None]:
    server = await serve(
        router.handle,
        sock=router.listener,
        ssl=tls,
        backlog=BACKLOG,
        create_connection=Connection,
        process_request=router.before_handshake,
        compression=None,
        server_header=None,
        max_size=MAX_REQUEST_BYTES,
        open_timeout=_HANDSHAKE_SECONDS,
        ping_interval=None,
        close_timeout=None,
        logger=_library_log,
    )
    try:
        yield
    finally:
        server.close(close_connections=False)
        with anyio.CancelScope(shield=True):
            await router.clients.close_all(_GOODBYE_SECONDS)


def _tls_context(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise BadRequest(
            f"cannot use {certificate} and {key}: {error.strerror}; "
            "give a PEM certificate and its unencrypted key"
        ) from None
    return context
