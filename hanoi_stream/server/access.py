"""Who may connect, watch and control."""

import hmac
from urllib.parse import urlsplit

from websockets import Headers

from hanoi_stream.client.socket import is_loopback
from hanoi_stream.errors import BadRequest, Unauthorized, short_repr
from hanoi_stream.server.settings import Settings


class Access:
    def __init__(self, settings: Settings, *, on_loopback: bool) -> None:
        self._settings, self._on_loopback = settings, on_loopback
        self._origins = {
            origin.lower().rstrip("/") for origin in settings.allowed_origins
        }
        self._hosts = {_host(origin) for origin in self._origins - {"*", "null"}}
        if None in self._hosts:
            raise BadRequest(
                "--allow-origin takes an origin such as https://example.org, or null, or *"
            )

    def origin_error(self, headers: Headers) -> str | None:
        """Why a request is refused, if a page that has no business here may have sent it."""
        if "*" in self._origins:
            return None
        hosts = [host.lower() for host in headers.get_all("Host")]
        for host in hosts:
            # A page can point its own name at 127.0.0.1, and is then of the same origin.
            name = _host(f"//{host}")
            if self._on_loopback and not is_loopback(name) and name not in self._hosts:
                return f"the host {short_repr(host)} is not allowed; allow it with --allow-origin"
        for origin in map(str.lower, headers.get_all("Origin")):
            own = origin.partition("://")[2] in hosts
            if not (own or origin in self._origins or is_loopback(_host(origin))):
                return f"the origin {short_repr(origin)} is not allowed; allow it with --allow-origin"
        return None

    def check_control(self, token: object) -> None:
        if not _same(token, self._settings.token):
            raise Unauthorized(
                "control needs the server's token, which the presenter's link holds"
            )

    def check_view(self, token: object) -> None:
        view_token = self._settings.view_token
        if view_token and not (
            _same(token, view_token) or _same(token, self._settings.token)
        ):
            raise Unauthorized(
                "this server needs its view token; add token=... to the address"
            )


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _same(given: object, secret: str) -> bool:
    if not isinstance(given, str):
        return False
    return hmac.compare_digest(
        *(text.encode(errors="surrogatepass") for text in (given, secret))
    )
