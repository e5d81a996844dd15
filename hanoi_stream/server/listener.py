"""The listening socket. It bounds the sockets that no other limit counts, so the files never run out."""

import errno
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from hanoi_stream.errors import Unavailable

BACKLOG = 4096
_GRACE_SECONDS = 1.0


class Listener(socket.socket):
    """A socket waits in the lobby unless it is `admitted`. A full lobby loses whoever waited longest."""

    def __init__(self, host: str, port: int, places: int) -> None:
        super().__init__(fileno=_bound(host, port).detach())
        self._places = places
        self._lobby: dict[int, tuple[socket.socket, float]] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        """Called by the event loop, which takes BlockingIOError to mean "later"."""
        if len(self._lobby) >= self._places:
            self._lobby = {
                key: guest
                for key, guest in self._lobby.items()
                if guest[0].fileno() >= 0
            }
        if len(self._lobby) >= self._places:
            self._evict()
            raise BlockingIOError
        try:
            guest, address = super().accept()
        except OSError as error:
            if error.errno not in (errno.EMFILE, errno.ENFILE):
                raise
            # The event loop would log a traceback for each place in the backlog.
            self._evict()
            raise BlockingIOError from None
        self._seat(guest)
        return guest, address

    @contextmanager
    def admitted(self, descriptor: int) -> Iterator[None]:
        guest = self._lobby.pop(descriptor, None)
        try:
            yield
        finally:
            if guest and guest[0].fileno() >= 0:
                self._seat(guest[0])

    def _seat(self, guest: socket.socket) -> None:
        self._lobby.pop(
            guest.fileno(), None
        )  # a closed socket may have had this number
        self._lobby[guest.fileno()] = guest, time.monotonic()

    def _evict(self) -> None:
        for key, (guest, since) in self._lobby.items():
            if since < time.monotonic() - _GRACE_SECONDS:
                del self._lobby[key]
                with suppress(OSError):
                    guest.shutdown(socket.SHUT_RDWR)
            return


def _bound(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Unavailable(
                f"port {port} is in use; stop what holds it, or choose another --port"
            ) from None
        raise Unavailable(
            f"cannot listen on {host} port {port}: {error}; check --host and --port"
        ) from None
