"""What goes into reading a move list, and what comes out.

It is kept apart from the reader, which is slow to load.
"""

from array import array
from typing import NamedTuple

from hanoi_stream.puzzle.judge import Claim
from hanoi_stream.puzzle.position import Position, Puzzle


class PuzzleOptions(NamedTuple):
    """What the user has said about a puzzle, and about how a move list numbers its
    pegs.
    """

    disks: int | None = None
    start: Position | None = None
    goal: Position | None = None
    first_peg: int | None = None

    @property
    def names_puzzle(self) -> bool:
        return self[:3] != (None, None, None)

    @property
    def knows_disks(self) -> bool:
        spelled_out = (
            p is not None and not (isinstance(p, str) and len(p.strip()) == 1)
            for p in self[1:3]
        )
        return self.disks is not None or any(spelled_out)

    def puzzle(self, default_disks: int | None = None) -> Puzzle:
        """Raises BadRequest."""
        start, goal = (
            ("A" if self.start is None else self.start),
            ("C" if self.goal is None else self.goal),
        )
        return Puzzle(
            start, goal, disks=self.disks if self.knows_disks else default_disks
        )


class MoveList(NamedTuple):
    puzzle: Puzzle
    attempts: list[Claim]
    lines: "array[int]"
    assumed: list[str]
