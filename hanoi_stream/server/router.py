"""From a request to whoever answers it, and from a failure to what the client is told."""

import logging
from contextlib import ExitStack
from dataclasses import dataclass
from http import HTTPStatus

import anyio
from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection

from hanoi_stream.errors import HanoiError, Unauthorized, Unavailable
from hanoi_stream.live.sessions import Sessions
from hanoi_stream.server.access import Access
from hanoi_stream.server.clients import Clients
from hanoi_stream.server.connection import Connection, Gone
from hanoi_stream.server.control import handle_control
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.server.listener import Listener
from hanoi_stream.server.metrics import Counts
from hanoi_stream.server.pages import Pages, respond
from hanoi_stream.server.query import Query
from hanoi_stream.server.streams import Streams
from hanoi_stream.wire.events import error_fields

log = logging.getLogger(__name__)

_CLOSE_CODES = {
    "bad-request": 4400,
    "unauthorized": 4401,
    "not-found": 4404,
    "replaced": 4409,
    "damaged": 4422,
}
_UNAVAILABLE = 4503
_REFUSAL_SECONDS = 2.0


@dataclass
class Router:
    listener: Listener
    sessions: Sessions
    access: Access
    clients: Clients
    streams: Streams
    pages: Pages
    counts: Counts

    async def before_handshake(
        self, connection: ServerConnection, request: Request
    ) -> Response | None:
        assert isinstance(connection, Connection)
        query = Query.of(request.path)
        if reason := self.access.origin_error(request.headers):
            self.counts.refusals["forbidden"] += 1
            log.warning("refused %s: %s", connection.peer, reason)
            response = respond(
                HTTPStatus.FORBIDDEN, reason.encode(errors="replace") + b"\n"
            )
        elif "websocket" in map(str.lower, request.headers.get_all("Upgrade")):
            connection.listening = query.path == "/control"
            return None
        elif request.method not in ("GET", "HEAD"):
            response = respond(
                HTTPStatus.METHOD_NOT_ALLOWED, b"Only GET and HEAD are served.\n"
            )
            response.headers["Allow"] = "GET, HEAD"
        else:
            bearer = next(
                (
                    v.removeprefix("Bearer ")
                    for v in request.headers.get_all("Authorization")
                ),
                None,
            )
            try:
                response = await self.pages.get(query, bearer)
            except (Unauthorized, Unavailable) as error:
                self._count(connection, error)
                status = HTTPStatus(401 if isinstance(error, Unauthorized) else 503)
                response = respond(status, f"{error}\n".encode())
        if request.method == "HEAD":
            response.body = b""
        return response

    async def handle(self, connection: ServerConnection) -> None:
        assert isinstance(connection, Connection) and connection.request
        query = Query.of(connection.request.path)
        with self.clients.watching(connection), anyio.CancelScope() as connection.scope:
            try:
                await connection.hang_up(await self._converse(connection, query))
            except (Gone, ConnectionClosed):
                log.debug("%s left", connection.peer)
                await connection.wait_closed()
        connection.abort()

    async def _converse(self, connection: Connection, query: Query) -> int:
        """Returns the close code."""
        try:
            if connection.listening:
                await self._control(connection)
            else:
                self.access.check_view(query.values.get("token"))
                with (
                    self.clients.subscriber(),
                    self.listener.admitted(connection.descriptor),
                ):
                    await self.streams.serve(connection, query)
            return 1000
        except HanoiError as error:
            self._count(connection, error)
            # Who was sent nothing has nothing to catch up on, and may not linger.
            if not connection.was_written_to and connection.scope:
                connection.scope.deadline = anyio.current_time() + _REFUSAL_SECONDS
            await connection.write(WireFormat(query.json).event(error_fields(error)))
            return _CLOSE_CODES.get(error.code, _UNAVAILABLE)

    async def _control(self, connection: Connection) -> None:
        """A presenter takes no client's place, so that a full server can still be controlled."""
        with ExitStack() as admission:
            trusted = False
            async for message in connection:
                try:
                    reply = await handle_control(message, self.sessions, self.access)
                    if not trusted:
                        trusted = True
                        admission.enter_context(
                            self.listener.admitted(connection.descriptor)
                        )
                except HanoiError as error:
                    self._count(connection, error)
                    reply = error_fields(error)
                await connection.write(
                    WireFormat(json=isinstance(message, str)).event(reply)
                )
                await anyio.lowlevel.checkpoint()

    def _count(self, connection: Connection, error: HanoiError) -> None:
        self.counts.refusals[error.code] += 1
        log.info("refused %s: %s: %s", connection.peer, error.code, error)
