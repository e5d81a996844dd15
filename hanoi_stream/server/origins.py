"""Which browser pages may connect, frame the viewer, and read the list of streams."""

import logging
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from websockets import Headers

from hanoi_stream.client.urls import is_loopback
from hanoi_stream.errors import BadRequest, short_repr

log = logging.getLogger(__name__)

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ANY, _FILE = "*", "null"
_PLAIN = re.compile(r"https?://[\w.:\[\]-]+")


class Origins:
    """Checks origins against the values of --allow-origin. Raises BadRequest."""

    def __init__(self, allowed: Iterable[str], *, on_loopback: bool) -> None:
        values = " ".join(allowed).replace(",", " ").split()
        self._allowed = set(map(_parse_origin, values))
        self._hosts = set(map(_hostname, self._allowed - {_ANY, _FILE}))
        self._on_loopback = on_loopback

    def origin_error(self, headers: Headers) -> str | None:
        """Why a request is refused, if a foreign page may have sent it."""
        if _ANY in self._allowed:
            return None
        hosts = [host.lower() for host in headers.get_all("Host")]
        for host in hosts:
            if not self._is_own_host(host):
                return _refusal("host", host)
        for origin in map(str.lower, headers.get_all("Origin")):
            is_own = origin.partition("://")[2] in hosts
            if not (
                is_own or origin in self._allowed or is_loopback(_hostname(origin))
            ):
                return _refusal("origin", origin)
        return None

    @property
    def framers(self) -> str:
        """Who may put the page in a frame, as a content security policy says it."""
        if _ANY in self._allowed:
            return _ANY
        # A policy would honour a wildcard host, which nothing else here does.
        named = sorted(each for each in self._allowed if _PLAIN.fullmatch(each))
        return " ".join(named) or "'none'"

    def reader(self, headers: Headers) -> str | None:
        """The request's origin, if its scripts may read the answer."""
        for origin in map(str.lower, headers.get_all("Origin")):
            if origin in self._allowed:
                return origin
            if _ANY in self._allowed:
                return _ANY
        return None

    def _is_own_host(self, host: str) -> bool:
        # A page can point its own name at 127.0.0.1, and is then of the same origin.
        name = _hostname(f"//{host}")
        return not self._on_loopback or is_loopback(name) or name in self._hosts


def _parse_origin(value: str) -> str:
    """The origin as a browser sends it: no path, no default port, and in ASCII."""
    if value.lower() in (_ANY, _FILE):
        return value.lower()
    try:
        url = urlsplit(value)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        host = ""
    if not host:
        raise BadRequest(
            "--allow-origin takes an origin such as https://example.org, or null, or *"
        )
    if "*" in host or url.scheme in ("", "ws", "wss"):
        log.warning(
            "--allow-origin %s matches no page; name each page's own address, "
            "such as https://example.org",
            value,
        )
    if ":" in host:
        host = f"[{host}]"
    if port in (None, _DEFAULT_PORTS.get(url.scheme)):
        return f"{url.scheme}://{host}"
    return f"{url.scheme}://{host}:{port}"


def _hostname(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _refusal(kind: str, value: str) -> str:
    return (
        f"the {kind} {short_repr(value)} is not allowed; allow it with --allow-origin"
    )
