"""Plain HTTP: the browser viewer, the list of streams, health and metrics."""

import email.utils
from collections.abc import Callable
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path

import anyio
from prometheus_client import CONTENT_TYPE_LATEST
from websockets import Headers, Response

from hanoi_stream.live.sessions import Sessions
from hanoi_stream.server.access import Access
from hanoi_stream.server.folder import list_recordings
from hanoi_stream.server.metrics import Metrics
from hanoi_stream.server.query import Query
from hanoi_stream.wire.codec import Fields, to_json

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Pages:
    def __init__(
        self,
        sessions: Sessions,
        folder: Path,
        access: Access,
        metrics: Metrics,
        problems: Callable[[], list[str]],
    ) -> None:
        self._sessions, self._folder, self._access = sessions, folder, access
        self._metrics, self._problems = metrics, problems
        # Looked up by whole name, so that no path from a request ever meets the file system.
        self._assets = {
            f"/{file.name}": (file.read_bytes(), f"{kind}; charset=utf-8")
            for file in (files("hanoi_stream") / "web").iterdir()
            if (kind := _TYPES.get(Path(file.name).suffix))
        }

    async def get(self, query: Query, bearer: str | None) -> Response:
        """Raises Unauthorized or Unavailable."""
        path = "/index.html" if query.path == "/" else query.path
        if path in self._assets:
            return respond(HTTPStatus.OK, *self._assets[path])
        if path == "/healthz":
            if problems := self._problems():
                return _json(
                    HTTPStatus.SERVICE_UNAVAILABLE,
                    {"status": "failing", "problems": problems},
                )
            return _json(HTTPStatus.OK, {"status": "ok"})
        if path not in ("/metrics", "/api/streams"):
            return respond(
                HTTPStatus.NOT_FOUND,
                b"There is no such page. Streams need a WebSocket.\n",
            )
        self._access.check_view(query.values.get("token", bearer))
        if path == "/metrics":
            return respond(HTTPStatus.OK, self._metrics.text(), CONTENT_TYPE_LATEST)
        self._sessions.check_informed()
        recordings = await anyio.to_thread.run_sync(list_recordings, self._folder)
        return _json(
            HTTPStatus.OK,
            {"live": [s.status() for s in self._sessions], "recordings": recordings},
        )


def respond(
    status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8"
) -> Response:
    headers = {
        "Date": email.utils.formatdate(usegmt=True),
        "Connection": "close",
        "Content-Length": str(len(body)),
        "Content-Type": kind,
        "Cache-Control": "no-store",
        "Content-Security-Policy": _POLICY,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers), body)


def _json(status: HTTPStatus, fields: Fields) -> Response:
    return respond(status, to_json(fields).encode(), "application/json")
