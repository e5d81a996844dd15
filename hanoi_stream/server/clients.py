"""Everybody who is connected: how many may be, dropping the stalled, and seeing all off."""

import logging
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import anyio

from hanoi_stream.errors import BadRequest, Unavailable
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.metrics import Counts

log = logging.getLogger(__name__)

DEFAULT_MAX_CLIENTS = 10_000
_LOBBY_PLACES = 1024
_OTHER_FILES = 32
_LONGEST_SWEEP = 5.0
_SWEEP_SLICE = 100


class Clients:
    def __init__(
        self, max_clients: int | None, stall_timeout: float, counts: Counts
    ) -> None:
        files = _raise_file_limit()
        # A quarter is kept for the lobby, for presenters and for open recordings.
        possible = max(1, files * 3 // 4 - _OTHER_FILES)
        self.lobby_places = min(_LOBBY_PLACES, files // 8)
        if max_clients and max_clients > possible:
            raise BadRequest(
                f"--max-clients is at most {possible} with {files} open files; raise `ulimit -n`"
            )
        self._limit = max_clients or min(DEFAULT_MAX_CLIENTS, possible)
        self._stall_timeout, self._counts = stall_timeout, counts
        self._connections: set[Connection] = set()

    @contextmanager
    def watching(self, connection: Connection) -> Iterator[None]:
        self._connections.add(connection)
        try:
            yield
        finally:
            self._connections.discard(connection)

    @contextmanager
    def subscriber(self) -> Iterator[None]:
        if self._counts.subscribers >= self._limit:
            raise Unavailable(
                f"the server is full with {self._limit} clients (--max-clients); try again later"
            )
        self._counts.subscribers += 1
        try:
            yield
        finally:
            self._counts.subscribers -= 1

    async def sweep_forever(self) -> None:
        while True:
            await anyio.sleep(min(self._stall_timeout / 4, _LONGEST_SWEEP))
            for count, connection in enumerate(list(self._connections), 1):
                if connection.stalled_for(anyio.current_time()) >= self._stall_timeout:
                    log.info(
                        "dropped %s, which read nothing for %g s",
                        connection.peer,
                        self._stall_timeout,
                    )
                    self._counts.stalls_dropped += 1
                    connection.abort()
                if count % _SWEEP_SLICE == 0:
                    await anyio.sleep(0.002)

    async def close_all(self, patience: float) -> None:
        """Close with 1001, and cut off whoever has not answered in time."""
        connections = list(self._connections)
        with anyio.move_on_after(patience):
            async with anyio.create_task_group() as tasks:
                for connection in connections:
                    tasks.start_soon(connection.hang_up, 1001)
        for connection in connections:
            connection.abort()


def _raise_file_limit() -> int:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no limit, and then refuses more than its own.
    for wanted in (hard if hard != resource.RLIM_INFINITY else 2**20, 10240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            break
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
