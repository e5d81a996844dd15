"""What a store keeps of a game. It never changes; the moves are in a journal."""

import hashlib
import hmac
from dataclasses import dataclass, field

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.game_log import GameLog

GUEST_MOVES = 100_000


@dataclass(frozen=True)
class GameSetup:
    """A `guest` game was made without the control token."""

    id: str
    created: float
    puzzle: Puzzle
    key_hash: str = field(repr=False)
    strict: bool = False
    guest: bool = False

    def has_key(self, key: object) -> bool:
        return isinstance(key, str) and hmac.compare_digest(
            hash_key(key), self.key_hash
        )

    def new_log(self) -> GameLog:
        most_moves = GUEST_MOVES if self.guest else None
        return GameLog(self.puzzle, self.id, strict=self.strict, most_moves=most_moves)


def hash_key(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
