"""Requests to a server's `/control` and `/api/streams`, and the note by which a local one is found."""

from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import SplitResult
from urllib.request import ProxyHandler, Request, build_opener

from hanoi_stream.client.socket import (
    cause,
    dial,
    hang_up,
    is_loopback,
    public_url,
    receive,
)
from hanoi_stream.errors import Damaged, HanoiError, Unauthorized, Unavailable
from hanoi_stream.live.file_store import write_privately
from hanoi_stream.wire.codec import Fields, decode, to_json
from hanoi_stream.wire.events import read_error

STATE_FOLDER = ".sessions"
_NOTE = "server"
_MAX_LISTING = 2**24


class LocalServer(NamedTuple):
    url: str
    token: str


def leave_note(folder: Path, server: LocalServer) -> None:
    """Tell `session` commands of the same user and folder where the server is. Raises OSError."""
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    write_privately(folder / STATE_FOLDER / _NOTE, to_json(server._asdict()).encode())


def read_note(folder: Path) -> LocalServer | None:
    try:
        return LocalServer(**decode((folder / STATE_FOLDER / _NOTE).read_text()))
    except (OSError, ValueError, TypeError, Damaged):
        return None


async def request(server: SplitResult, fields: Fields) -> Fields:
    """The server's `ok`. Raises its error."""
    socket = await dial(_route(server, "control"))
    try:
        await socket.send(to_json(fields))
        reply = decode(await receive(socket))
    finally:
        await hang_up(socket)
    if reply.get("type") != "ok":
        raise read_error(reply)
    return reply


def list_streams(server: SplitResult, token: str | None) -> Fields:
    url = _route(server, "api/streams")._replace(
        scheme=server.scheme.replace("ws", "http")
    )
    opener = build_opener(ProxyHandler({} if is_loopback(url.hostname) else None))
    get = Request(url.geturl())
    if token:
        get.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with opener.open(get, timeout=10) as response:
            return decode(response.read(_MAX_LISTING).decode(errors="replace"))
    except HTTPError as error:
        error.close()
        if error.code == 401:
            raise Unauthorized(
                "this server needs a token even for the list; give --token"
            ) from None
        hint = (
            "it is unavailable, so try again" if error.code == 503 else "check --server"
        )
        raise HanoiError(
            f"{public_url(url)} answered HTTP {error.code}; {hint}"
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        why = (
            error.reason
            if isinstance(error, URLError) and isinstance(error.reason, OSError)
            else error
        )
        raise Unavailable(
            f"no server at {public_url(server)} ({cause(why)}); check --server"
        ) from None


def _route(server: SplitResult, route: str) -> SplitResult:
    """A route beside whatever stream the URL names, under the same path prefix."""
    return server._replace(
        path=f"{server.path.partition('/live/')[0].rstrip('/')}/{route}", query=""
    )
