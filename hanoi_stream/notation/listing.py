"""One list of moves as it was found in a text, with all that was odd about it."""

from array import array
from dataclasses import dataclass, field
from typing import NamedTuple

from hanoi_stream.errors import Unreadable
from hanoi_stream.notation.spellings import Spelled
from hanoi_stream.puzzle.position import Position

_NEAR = 2  # lines


class Doubt(NamedTuple):
    """Words that may be a move but cannot be read, after the list's first `after` moves."""

    line: int
    words: str
    after: int
    likely: bool


@dataclass
class Listing:
    """Of several listings, the last of the highest `rank` is the answer."""

    line: int
    rank: int = 0
    moves: list[Spelled] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ended: bool = False
    start: Position | None = None
    goal: Position | None = None

    def add(self, move: Spelled, line: int) -> None:
        self.moves.append(move)
        self.lines.append(line)

    def doubt(self, line: int, words: str, *, likely: bool) -> None:
        self.doubts.append(Doubt(line, words.strip()[:60], len(self.moves), likely))

    def end(self, why: str) -> None:
        self.ended = True
        self.notes.append(why)

    def line_of(self, move: Spelled) -> int:
        return self.lines[self.moves.index(move)]

    def settle_doubts(self) -> None:
        """Among the moves a doubt is an error; around them it is a title or a remark. Raises Unreadable."""
        for line, words, after, likely in self.doubts:
            near = not self.moves or self.lines[0] - _NEAR <= line <= self.lines[-1] + _NEAR
            if 0 < after < len(self.moves) or (likely and near):
                raise Unreadable(
                    f"line {line} looks like a move but cannot be read: {words!r}; "
                    "mend it, or put # before it"
                )
        if self.doubts:
            self.notes.append(f"line {self.doubts[0].line} is no move: {self.doubts[0].words!r}")
