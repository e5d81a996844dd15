"""Servers' addresses."""

import ipaddress
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from hanoi_stream.errors import BadRequest

DEFAULT_URL = "ws://127.0.0.1:8765"
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


def split_url(url: str) -> SplitResult:
    """An address as a WebSocket URL. Raises BadRequest, without quoting a token."""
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


def is_wildcard(host: str | None) -> bool:
    """Whether a server that listens on `host` listens on all addresses."""
    return not host or host in ("0.0.0.0", "::")


def is_this_machine(host: str | None) -> bool:
    return is_loopback(host) or is_wildcard(host)
