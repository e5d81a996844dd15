"""Dialling a server and hanging up, with failures told apart: Unavailable is worth another try."""

import ipaddress
import os
import ssl
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

import anyio
from websockets import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from hanoi_stream.errors import BadRequest, Damaged, HanoiError, Unavailable

DEFAULT_URL = "ws://127.0.0.1:8765"
MAX_MESSAGE = 2**20
QUIET_SECONDS = 15.0
_OPEN_SECONDS, _CLOSE_SECONDS = 10.0, 1.0
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


def split_url(url: str) -> SplitResult:
    """A server's address as a WebSocket URL. Raises BadRequest, without quoting a token."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0:
            return parts._replace(scheme=_SCHEMES[parts.scheme], fragment="")
    raise BadRequest(
        f"that is no server address; write it like {DEFAULT_URL}/live/main"
    )


def public_url(url: SplitResult) -> str:
    """The URL without anything that may be a secret."""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")


async def dial(url: SplitResult) -> ClientConnection:
    where = public_url(url)
    try:
        return await connect(
            url.geturl(),
            proxy=None if is_loopback(url.hostname) else True,
            compression=None,
            max_size=MAX_MESSAGE,
            open_timeout=_OPEN_SECONDS,
            # The library's keepalive takes a slow consumer for a dead server; see `receive`.
            ping_interval=None,
        )
    except ssl.SSLCertVerificationError as error:
        raise HanoiError(
            f"cannot trust {where}: {error.verify_message}; set SSL_CERT_FILE to its issuer"
        ) from None
    except InvalidStatus as error:
        status = error.response.status_code
        kind = Unavailable if status >= 500 else HanoiError
        hint = (
            "the server may need --allow-origin"
            if status == 403
            else "check the address"
        )
        raise kind(f"{where} answered HTTP {status}; {hint}") from None
    except (InvalidURI, UnicodeError):
        raise BadRequest(
            f"{where} is no server address; write it like {DEFAULT_URL}/live/main"
        ) from None
    except (OSError, WebSocketException, EOFError) as error:
        raise Unavailable(
            f"no server at {where} ({cause(error)}); start one with `hanoi-stream serve`"
        ) from None


def cause(error: Exception) -> str:
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    return getattr(error, "strerror", None) or (
        "timed out" if isinstance(error, TimeoutError) else "no handshake"
    )


async def receive(socket: ClientConnection) -> str | bytes:
    """The next message. A server that is quiet for long is pinged, and must answer."""
    try:
        while True:
            with anyio.move_on_after(QUIET_SECONDS):
                return await socket.recv()
            with anyio.fail_after(QUIET_SECONDS):
                await (await socket.ping())
    except TimeoutError:
        raise Unavailable("the server stopped answering") from None
    except ConnectionClosed as closed:
        if (
            closed.sent
            and not closed.rcvd_then_sent
            and closed.sent.code in (1002, 1007, 1009)
        ):
            fault = (
                f"is over the limit of {MAX_MESSAGE >> 20} MiB"
                if closed.sent.code == 1009
                else "is malformed"
            )
            raise Damaged(f"a message {fault}") from None
        going = closed.rcvd is not None and closed.rcvd.code == 1001
        raise Unavailable(
            "the server shut down" if going else "the connection was lost"
        ) from None


async def hang_up(socket: ClientConnection) -> None:
    """Close cleanly even when cancelled. The server's answer lies behind unread messages, so read on."""
    with anyio.move_on_after(_CLOSE_SECONDS, shield=True):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(socket.close)
            with suppress(ConnectionClosed):
                while True:
                    await socket.recv(decode=False)
    socket.transport.abort()
