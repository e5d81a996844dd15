"""A client's WebSocket. Of its failures, only Unavailable is worth another try."""

import random
import ssl
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import SplitResult

import anyio
from websockets import (
    CloseCode,
    ConnectionClosed,
    InvalidProxy,
    InvalidProxyStatus,
    InvalidStatus,
    InvalidURI,
    WebSocketException,
)
from websockets.asyncio.client import ClientConnection, connect
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from hanoi_stream.client.urls import DEFAULT_URL, is_this_machine, public_url
from hanoi_stream.errors import BadRequest, Damaged, HanoiError, Unavailable
from hanoi_stream.host.sockets import describe_socket_error, drop_unsent

MAX_MESSAGE = 2**20
TIMEOUT = 15.0
_CLOSE_SECONDS = 1.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


class _Socket(ClientConnection):
    def eof_received(self) -> None:
        super().eof_received()
        drop_unsent(self.transport)


async def open_socket(
    url: SplitResult, timeout: float = TIMEOUT, *, direct: bool = False
) -> ClientConnection:
    """Connect to a server.

    Uses the environment's proxy, unless `direct` or the host is this machine.
    """
    where = public_url(url)
    proxy = None
    try:
        if not (direct or is_this_machine(url.hostname)):
            proxy = get_proxy(parse_uri(url.geturl()))
        return await connect(
            url.geturl(),
            proxy=proxy,
            compression=None,
            max_size=MAX_MESSAGE,
            open_timeout=timeout,
            # The library's keepalive takes a slow consumer for a dead server.
            ping_interval=None,
            create_connection=_Socket,
        )
    except ssl.SSLCertVerificationError as error:
        raise HanoiError(
            f"cannot trust {where}: {error.verify_message}; "
            "set SSL_CERT_FILE to its issuer"
        ) from None
    except InvalidStatus as error:
        raise _refusal(where, error.response.status_code) from None
    except (InvalidURI, UnicodeError):
        raise BadRequest(
            f"{where} is no server address; write it like {DEFAULT_URL}/live/main"
        ) from None
    except ImportError:
        raise _bad_proxy(url, "SOCKS needs `pip install python-socks`") from None
    except InvalidProxy as error:
        raise _bad_proxy(url, error.msg) from None
    except (OSError, WebSocketException, EOFError) as error:
        why = describe_failure(error)
        if proxy:
            raise Unavailable(
                f"cannot reach {where} through the proxy that the environment names "
                f"({why}); {_without_proxy(url)}"
            ) from None
        raise Unavailable(
            f"no server at {where} ({why}); start one with `hanoi-stream serve`"
        ) from None


async def receive(socket: ClientConnection, timeout: float = TIMEOUT) -> str | bytes:
    """The next message. A server that is quiet so long is pinged, and must answer."""
    try:
        while True:
            with anyio.move_on_after(timeout):
                return await socket.recv()
            with anyio.fail_after(timeout):
                pong = await socket.ping()
                await pong
    except TimeoutError:
        raise Unavailable("the server stopped answering") from None
    except ConnectionClosed as closed:
        raise _why_closed(closed) from None


async def close_socket(socket: ClientConnection) -> None:
    """Close cleanly, even when cancelled."""
    with anyio.move_on_after(_CLOSE_SECONDS, shield=True):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(socket.close)
            # The server's answer lies behind any messages that are still unread.
            with suppress(ConnectionClosed):
                while True:
                    await socket.recv(decode=False)
    socket.transport.abort()


def retry_pauses() -> Iterator[float]:
    pause = _FIRST_PAUSE
    while True:
        # The jitter keeps an audience from coming back all at once.
        yield pause * random.uniform(0.5, 1)
        pause = min(2 * pause, _LONGEST_PAUSE)


def describe_failure(error: BaseException) -> str:
    if isinstance(error, OSError):
        return describe_socket_error(error) or "no handshake"
    if isinstance(error, InvalidProxyStatus):
        return f"HTTP {error.response.status_code}"
    return "no handshake"


def _refusal(where: str, status: int) -> HanoiError:
    answer = f"{where} answered HTTP {status}"
    if status >= 500:
        return Unavailable(f"{answer}; check the address")
    if status == 403:
        return HanoiError(f"{answer}; the server may need --allow-origin")
    return HanoiError(f"{answer}; check the address")


def _bad_proxy(url: SplitResult, why: str) -> HanoiError:
    return HanoiError(
        f"cannot use the proxy that the environment names ({why}); "
        + _without_proxy(url)
    )


def _without_proxy(url: SplitResult) -> str:
    return f"to go without it, add {url.hostname} to NO_PROXY"


def _why_closed(closed: ConnectionClosed) -> HanoiError:
    if closed.sent and not closed.rcvd_then_sent:
        if closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
            return Damaged(f"a message is over the limit of {MAX_MESSAGE >> 20} MiB")
        if closed.sent.code in (CloseCode.PROTOCOL_ERROR, CloseCode.INVALID_DATA):
            return Damaged("a message is malformed")
    if closed.rcvd and closed.rcvd.code == CloseCode.GOING_AWAY:
        return Unavailable("the server shut down")
    return Unavailable("the connection was lost")
