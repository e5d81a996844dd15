"""Where a game's moves are kept: a recording on one server, JetStream in a cluster."""

from typing import Protocol

from hanoi_stream.live.game_setup import GameSetup
from hanoi_stream.stream.game_log import Changes, GameLog


class Journal(Protocol):
    """One game's changes, in order. One method runs at a time, except `wait_for_news`.

    Methods raise Unavailable, and reading also raises Damaged.
    """

    @property
    def has_news(self) -> bool:
        """Whether it is known to hold changes that have not been read."""

    async def wait_for_news(self) -> None: ...

    async def read(self) -> Changes | None:
        """The next changes, or None if all have been read."""

    async def append(self, log: GameLog) -> bool:
        """Keep the log's uncommitted changes for good.

        Returns False, and keeps nothing, if another server has written first.
        """

    async def mend(self, log: GameLog) -> None:
        """Write the whole log again if its file was deleted or cut short."""

    def close(self) -> None: ...


class Journals(Protocol):
    """Methods raise Unavailable."""

    async def create(self, name: str, setup: GameSetup) -> None: ...

    def open(self, name: str, setup: GameSetup) -> Journal: ...

    async def release(self, setup: GameSetup) -> None:
        """The game has been deleted."""

    async def look_for_news(self) -> None:
        """Bring `has_news` of each open journal up to date."""
