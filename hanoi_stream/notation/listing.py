"""One list of moves as it was found in a text, with all that was odd about it."""

from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.notation.spellings import Spelled, columns_in, move_in_cells
from hanoi_stream.puzzle.position import Position
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.events import read_hello

_NEAR = 2  # lines
_MOST_NOTES = 10


class Rank(IntEnum):
    """Of several listings, the last of the highest rank is the answer."""

    PLAIN = 0
    SET_OFF = 1
    BRACKETS = 2
    TABLE = 3


class Doubt(NamedTuple):
    """Words that are no readable move, after the first `after` moves.

    A lone number is a `total`.
    """

    line: int
    words: str
    after: int
    likely: bool
    total: int | None


@dataclass
class Listing:
    rank: Rank = Rank.PLAIN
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

    def add_object(self, fields: Fields, line: int) -> bool:
        """False if it is neither a move nor one of our other events. Raises Damaged."""
        if fields.get("type") == "hello":
            hello = read_hello(fields)
            self.start, self.goal = hello.pegs, hello.goal
        elif move := move_in_cells(list(fields.values()), columns_in(tuple(fields))):
            self.add(move, line)
        else:
            return fields.get("type") in ("clock", "end")
        return True

    def add_json(self, text: str, line: int) -> bool:
        with suppress(Damaged):
            return self.add_object(decode(text), line)
        return False

    def doubt(
        self, line: int, words: str, *, likely: bool = False, count: int | None = None
    ) -> None:
        self.doubts.append(
            Doubt(line, words.strip()[:60], len(self.moves), likely, count)
        )

    def note(self, guess: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(guess)

    def end(self, why: str) -> None:
        self.ended = True
        self.notes.append(why)

    def elide(self, line: int) -> None:
        self.end(f"the ellipsis on line {line} ends the list")

    def line_of(self, move: Spelled) -> int:
        return self.lines[self.moves.index(move)]

    def settle_doubts(self) -> None:
        """Among the moves a doubt is an error; around them it is a title or a count.

        Raises Unreadable.
        """
        for line, words, after, likely, total in self.doubts:
            near = (
                not self.moves
                or self.lines[0] - _NEAR <= line <= self.lines[-1] + _NEAR
            )
            if 0 < after < len(self.moves) or (likely and near):
                raise Unreadable(
                    f"line {line} looks like a move but cannot be read: {words!r}; "
                    "mend it, or make it a comment with '# '"
                )
            if total is None:
                self.note(f"line {line} is no move: {words!r}")
            elif total != len(self.moves):
                self.note(
                    f"line {line} says {total:,}, but there are {len(self.moves):,} "
                    f"moves"
                )
