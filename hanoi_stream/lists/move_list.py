"""What goes into reading a move list, and what comes out."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.judge import Claim, interned
from hanoi_stream.puzzle.position import Position, Puzzle, tower_peg
from hanoi_stream.puzzle.rules import PEGS, Pegs
from hanoi_stream.puzzle.spans import BLOCK

_FAR = 255


class PuzzleOptions(NamedTuple):
    """What the user has said about a puzzle, and about how a move list is written.

    For a list, `start` and `goal` may also be its own names for a peg.
    """

    disks: int | None = None
    start: Position | None = None
    goal: Position | None = None
    first_peg: int | None = None
    pegs: tuple[str, ...] | None = None
    encoding: str | None = None

    @property
    def names_puzzle(self) -> bool:
        return (self.disks, self.start, self.goal) != (None, None, None)

    @property
    def knows_disks(self) -> bool:
        positions = (p for p in (self.start, self.goal) if p is not None)
        return self.disks is not None or not all(map(is_peg_name, positions))

    def puzzle(self, default_disks: int | None = None) -> Puzzle:
        """Raises BadRequest."""
        start = "A" if self.start is None else self.start
        goal = "C" if self.goal is None else self.goal
        disks = self.disks if self.knows_disks else default_disks
        return Puzzle(start, goal, disks=disks)

    def with_letters(self, pegs: dict[str, str]) -> "PuzzleOptions":
        """With a start or goal that is a list's name for a peg put as A, B or C.

        Raises BadRequest.
        """
        towers = {}
        for which, position in (("start", self.start), ("goal", self.goal)):
            if is_peg_name(position):
                name = str(position).strip().upper()
                if name not in pegs and name not in PEGS:
                    quoted = short_repr(position)
                    raise BadRequest(f"{which} {quoted} is none of this list's pegs")
                towers[which] = pegs.get(name, name)
        start, goal = towers.get("start", self.start), towers.get("goal", self.goal)
        return self._replace(start=start, goal=goal)

    def named_pegs(self) -> dict[str, str]:
        """The peg for each name, as far as `pegs` or `first_peg` say."""
        names: Sequence[str] = self.pegs or ()
        if not names and self.first_peg is not None:
            names = [str(self.first_peg + index) for index in range(len(PEGS))]
        return dict(zip(names, PEGS, strict=False))

    def check(self) -> None:
        """Raise BadRequest for what is wrong whatever the list holds."""
        start, goal = (None if is_peg_name(p) else p for p in (self.start, self.goal))
        self._replace(start=start, goal=goal).puzzle(default_disks=1)

    def tower_pegs(self) -> tuple[str, str]:
        """The pegs that the start and the goal are towers on, or else A and C."""
        try:
            puzzle = self.puzzle(default_disks=1)
        except BadRequest:
            return "A", "C"
        return tower_peg(puzzle.start) or "A", tower_peg(puzzle.goal) or "C"


def is_peg_name(position: Position | None) -> bool:
    return isinstance(position, str) and position.strip().isalnum()


def parse_peg_names(names: str | Sequence[object]) -> tuple[str, ...]:
    """What a list calls A, B and C. Raises BadRequest."""
    parts = names.split(",") if isinstance(names, str) else names
    parsed = tuple(str(name).strip().upper() for name in parts)
    if len(parsed) != 3 or len(set(parsed)) != 3 or not all(parsed):
        raise BadRequest(
            f"pegs must be three different names like X,Y,Z, not {short_repr(names)}"
        )
    return parsed


class LineNumbers:
    """The line of each move, in about a byte each: how far it is below the last."""

    def __init__(self) -> None:
        self.last = 0
        self._gaps = bytearray()
        self._far_gaps: dict[int, int] = {}

    def add(self, line: int) -> None:
        gap = line - self.last
        if gap >= _FAR:
            self._far_gaps[len(self._gaps)] = gap - _FAR
        self._gaps.append(min(gap, _FAR))
        self.last = line

    def add_all(self, lines: Sequence[int]) -> None:
        """They must rise."""
        if lines[-1] - lines[0] == len(lines) - 1:
            self.add(lines[0])
            self._gaps += b"\1" * (len(lines) - 1)
            self.last = lines[-1]
            return
        for line in lines:
            self.add(line)

    def after(self, line: int) -> "LineNumbers":
        """The same, with one more move before them all."""
        lines = LineNumbers()
        lines.add(line)
        if self._gaps:
            lines.add(self[0])
            lines._gaps += self._gaps[1:]
            lines._far_gaps |= {at + 1: g for at, g in self._far_gaps.items() if at}
            lines.last = self.last
        return lines

    def __iter__(self) -> Iterator[int]:
        gaps = (gap + self._far_gaps.get(at, 0) for at, gap in enumerate(self._gaps))
        return accumulate(gaps)

    def __getitem__(self, index: int) -> int:
        far = sum(gap for at, gap in self._far_gaps.items() if at <= index)
        return far + sum(memoryview(self._gaps)[: index + 1])


@dataclass
class MoveList:
    """Each move is one of a few `kinds`, so `codes` holds it in a byte or two.

    A kind whose source is "" is a disk and its target alone. `shown` has a fingerprint
    of each position that the list itself shows, by step.
    """

    puzzle: Puzzle
    kinds: list[Claim]
    codes: "array[int]"
    lines: LineNumbers = field(default_factory=LineNumbers)
    assumed: list[str] = field(default_factory=list)
    cut_off: bool = False
    shown: "array[int]" = field(default_factory=lambda: array("H"))

    def blocks(self) -> Iterator[list[Claim]]:
        """The moves, a block at a time. The lists are shared: do not change them."""
        kinds = [interned(*kind) for kind in self.kinds]

        # A solve has few distinct blocks.
        @lru_cache(maxsize=64)
        def claims_of(codes: bytes) -> list[Claim]:
            return [kinds[code] for code in array(self.codes.typecode, codes)]

        lacks_sources = not all(source for _, source, _ in kinds)
        places = places_of(self.puzzle.start)
        for first in range(0, len(self.codes), BLOCK):
            block = claims_of(self.codes[first : first + BLOCK].tobytes())
            if lacks_sources:
                block = [with_source(claim, places) for claim in block]
            yield block


def places_of(pegs: Pegs) -> dict[int | None, str]:
    return {disk: peg for peg, stack in pegs.items() for disk in stack}


def with_source(claim: Claim, places: dict[int | None, str]) -> Claim:
    """A disk comes from where it was last put, which is noted in `places`."""
    disk, source, target = claim
    source = source or places.get(disk, "A")
    places[disk] = target
    return disk, source, target
