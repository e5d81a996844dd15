"""Drops peers that take nothing, and pings quiet ones so that proxies keep them.

The library's keepalive cannot do this. Its ping waits behind the data, so it never
drops a stalled reader, and does drop a slow one. Here the test is progress: a peer is
stalled if bytes wait for it and none has been taken since the last look.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import anyio

from hanoi_stream.server.connection import Connection
from hanoi_stream.server.metrics import Counts

log = logging.getLogger(__name__)

_LONGEST_INTERVAL = 5.0
_CHECKS_AT_ONCE = 100


@dataclass(slots=True)
class _LastLook:
    written: int = 0
    taken: int = 0
    stalled_since: float | None = None


class Watchdog:
    def __init__(self, stall_timeout: float, counts: Counts) -> None:
        self._stall_timeout = stall_timeout
        self._counts = counts
        self._watched: dict[Connection, _LastLook] = {}

    @contextmanager
    def watching(self, connection: Connection) -> Iterator[None]:
        self._watched[connection] = _LastLook()
        try:
            yield
        finally:
            del self._watched[connection]

    async def run(self) -> None:
        while True:
            await anyio.sleep(min(self._stall_timeout / 4, _LONGEST_INTERVAL))
            for count, connection in enumerate(list(self._watched), 1):
                if connection in self._watched:
                    self._check(connection, anyio.current_time())
                if count % _CHECKS_AT_ONCE == 0:
                    await anyio.sleep(0.002)  # a crowd must not wait for all of them

    def _check(self, connection: Connection, now: float) -> None:
        last = self._watched[connection]
        unsent = connection.unsent
        taken = connection.written - unsent
        # A peer who is being closed owes an answer, even if it has taken everything.
        if not unsent and connection.is_open:
            last.stalled_since = None
            if connection.written == last.written:
                connection.offer_ping()
        elif taken > last.taken or last.stalled_since is None:
            last.stalled_since = now
        elif now - last.stalled_since >= self._stall_timeout:
            message = "dropped %s, which read nothing for %g s"
            log.info(message, connection.peer, self._stall_timeout)
            self._counts.stalls_dropped += 1
            connection.abort()
        last.written, last.taken = connection.written, taken
