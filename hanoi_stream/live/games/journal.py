"""How a game is kept: a setup that never changes, and a journal of its moves.

The journal is a recording on one server, and a JetStream subject in a cluster.
"""

import hashlib
import hmac
from dataclasses import dataclass, field
from typing import Protocol

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.game_log import Changes, GameLog

GUEST_MOVES = 100_000


@dataclass(frozen=True)
class GameSetup:
    """What a game was made with, which never changes.

    A `guest` game was made without the control token. One of a `player`'s games has
    the `ticket` that its client chose. Without a player, its own name is its player's.
    """

    id: str
    created: float
    puzzle: Puzzle
    key_hash: str = field(repr=False)
    strict: bool = False
    guest: bool = False
    player: str | None = None
    ticket: str | None = None
    round: int | None = None

    def has_key(self, key: object) -> bool:
        return isinstance(key, str) and hmac.compare_digest(
            hash_key(key), self.key_hash
        )

    def new_log(self) -> GameLog:
        most_moves = GUEST_MOVES if self.guest else None
        return GameLog(self.puzzle, self.id, strict=self.strict, most_moves=most_moves)


def hash_key(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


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
    """Makes, opens and releases games' journals. Methods raise Unavailable."""

    @property
    def problem(self) -> str | None:
        """Why games cannot be stored at present, for the health check."""

    async def create(self, name: str, setup: GameSetup) -> None: ...

    async def discard(self, name: str, setup: GameSetup) -> None:
        """Undo `create`, for a game that could not be stored after all."""

    def open(self, name: str, setup: GameSetup) -> Journal: ...

    async def release(self, setup: GameSetup) -> None:
        """Free what a deleted game has left."""

    async def look_for_news(self) -> None:
        """Bring `has_news` of each open journal up to date."""
