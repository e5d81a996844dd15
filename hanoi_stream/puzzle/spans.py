"""A span: consecutive moves that share one delay.

Moves travel through the program as spans. Cutting, pacing and skipping a span are
arithmetic, and no move is built until somebody needs its fields. A span knows nothing
of encodings. It is a start position and three columns (disks, sources and targets),
and each output format makes its own bytes from those.

A `PlayedSpan` holds its columns. A `SolvedSpan` is only a range of a shortest solve,
and may be 2^64-1 moves long, so take its `blocks()` before asking for its columns.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.position import Puzzle, count_disks
from hanoi_stream.puzzle.rules import Action, Move, Pegs, Waste, copy
from hanoi_stream.puzzle.solver import Solution, check_step, play, solution_of

SMALL_DISKS = 10
BLOCK: int = 2**SMALL_DISKS
"""A block of a solve is a transfer of the small disks, and one move of a larger one."""

_MANY_MOVES = 32


Extras = Mapping[int, Mapping[str, Any]]
"""By step, the values of `Move` that only some moves have, such as `undo`."""


class Columns(NamedTuple):
    """The disks, sources and targets of moves, as one byte or letter for each."""

    disks: bytes
    sources: str
    targets: str

    @classmethod
    def of(cls, actions: Iterable[tuple[int, str, str]]) -> "Columns":
        """Make the columns of one action or more."""
        disks, sources, targets = zip(*actions, strict=True)
        return cls(bytes(disks), "".join(sources), "".join(targets))

    def slice(self, start: int, stop: int) -> "Columns":
        disks, sources, targets = self
        return Columns(disks[start:stop], sources[start:stop], targets[start:stop])


@dataclass(slots=True)
class MoveSpan(ABC):
    """The `count` moves after `step`, each `delay` seconds after the one before.

    A span is never empty, and is never changed once it is made.
    """

    step: int
    count: int
    delay: float

    @property
    def last_step(self) -> int:
        return self.step + self.count

    @property
    def steps(self) -> range:
        """The step of each of its moves."""
        return range(self.step + 1, self.last_step + 1)

    @property
    def has_extras(self) -> bool:
        """Whether any move has more than the fields that every move has."""
        return False

    @property
    def first_wasteful(self) -> Waste | None:
        return None

    def extras_at(self, step: int) -> Mapping[str, Any]:
        return {}

    @property
    @abstractmethod
    def disks(self) -> int: ...

    @abstractmethod
    def pegs_at(self, step: int) -> Pegs: ...

    @abstractmethod
    def columns(self) -> Columns: ...

    @abstractmethod
    def moves(self) -> Iterator[Move]: ...

    @abstractmethod
    def cut(self, since: int, until: int, delay: float | None = None) -> "MoveSpan":
        """The moves after step `since` up to step `until`, perhaps with a new delay."""

    def block_end(self, size: int = BLOCK) -> int:
        """The last step of the first block.

        Blocks end at the same steps wherever a reader began, so that readers can share
        the bytes of a block.
        """
        return min(self.last_step, self.step + size - self.step % size)

    def blocks(self) -> Iterator["MoveSpan"]:
        rest = self
        while rest.block_end() < self.last_step:
            end = rest.block_end()
            yield rest.cut(rest.step, end)
            rest = rest.cut(end, self.last_step)
        yield rest

    def last_move(self) -> Move:
        return next(self.cut(self.last_step - 1, self.last_step).moves())


@dataclass(slots=True)
class PlayedSpan(MoveSpan):
    """Anybody's moves, which a judge has found legal.

    `extras` may also hold steps outside the span, so that cuts can share it. `end` is
    the position after the last move, where that is at hand.
    """

    start: Pegs
    actions: Columns
    extras: Extras = field(default_factory=dict)
    end: Pegs | None = None

    @property
    def disks(self) -> int:
        return count_disks(self.start)

    @property
    def has_extras(self) -> bool:
        return bool(self.extras) and any(step in self.extras for step in self.steps)

    @property
    def first_wasteful(self) -> Waste | None:
        for step, extras in self.extras.items():
            if "wasteful" in extras and self.step < step <= self.last_step:
                return Waste(step, extras["better"])
        return None

    def extras_at(self, step: int) -> Mapping[str, Any]:
        return self.extras.get(step, {})

    def pegs_at(self, step: int) -> Pegs:
        if self.end and step == self.last_step:
            return copy(self.end)
        pegs = copy(self.start)
        _, sources, targets = self.actions.slice(0, step - self.step)
        for source, target in zip(sources, targets, strict=True):
            pegs[target].append(pegs[source].pop())
        return pegs

    def columns(self) -> Columns:
        return self.actions

    def moves(self) -> Iterator[Move]:
        actions = zip(*self.actions, strict=True)
        moves = play(self.step, self.start, actions, self.delay)
        return map(self._with_extras, moves) if self.extras else moves

    def _with_extras(self, move: Move) -> Move:
        extras = self.extras.get(move.step)
        return replace(move, **extras) if extras else move

    def cut(self, since: int, until: int, delay: float | None = None) -> MoveSpan:
        if delay is None:
            delay = self.delay
        start = self.pegs_at(since)
        actions = self.actions.slice(since - self.step, until - self.step)
        return PlayedSpan(since, until - since, delay, start, actions, self.extras)


@dataclass(slots=True)
class SolvedSpan(MoveSpan):
    """Moves of a shortest solve, computed when they are asked for."""

    solution: Solution

    @property
    def disks(self) -> int:
        return self.solution.puzzle.disks

    def pegs_at(self, step: int) -> Pegs:
        return self.solution.pegs_at(step)

    def columns(self) -> Columns:
        if self.block_end() < self.last_step:
            return Columns.of(self.solution.actions(self.step, self.last_step))
        # All but a block's last move are those of the small disks' transfer.
        call, done = self.small_transfer()
        disks, sources, targets = columns_of(call).slice(done, done + self.count - 1)
        disk, source, target = next(
            self.solution.actions(self.last_step - 1, self.last_step)
        )
        return Columns(disks + bytes([disk]), sources + source, targets + target)

    def moves(self) -> Iterator[Move]:
        actions = self.solution.actions(self.step, self.last_step)
        if self.count >= _MANY_MOVES:
            # A block's columns are cut from ready ones, which beats computing them.
            blocks = (zip(*block.columns(), strict=True) for block in self.blocks())
            actions = chain.from_iterable(blocks)
        return play(self.step, self.pegs_at(self.step), actions, self.delay)

    def cut(self, since: int, until: int, delay: float | None = None) -> MoveSpan:
        if delay is None:
            delay = self.delay
        return SolvedSpan(since, until - since, delay, self.solution)

    def block_end(self, size: int = BLOCK) -> int:
        # Counted from the leg's start, so that a block lies within one transfer.
        _, done, left = self.solution.leg_after(self.step)
        return self.step + min(self.count, left, size - done % size)

    def small_transfer(self) -> tuple[Call, int]:
        """The small disks' transfer in the first block, and how far it has come."""
        call, done, _ = self.solution.leg_after(self.step)
        disks = min(call.disks, SMALL_DISKS)
        transfers, done = divmod(done, BLOCK)
        # The small tower goes round the pegs, always in the same direction.
        ring = (call.source, call.target, call.via)
        if (call.disks - disks) % 2:
            ring = (call.source, call.via, call.target)
        source, target, via = (ring[(transfers + turn) % 3] for turn in range(3))
        return Call(disks, source, target, via), done


def solve(puzzle: Puzzle, *, since: int = 0) -> Iterator[Move]:
    """The moves of the shortest solve after step `since`.

    Raises BadRequest if there is no such step.
    """
    solution = solution_of(puzzle)
    check_step("since", since, 0, solution.total)
    return SolvedSpan(since, solution.total - since, 0.0, solution).moves()


def wasteful(better: Action | None) -> dict[str, Any]:
    """The extras of the first wasteful move."""
    return {"wasteful": True, "better": better}


def solve_call(call: Call) -> SolvedSpan:
    """All moves of a call, with no other disks about."""
    solution = Solution(Puzzle(call.source, call.target, disks=call.disks))
    return SolvedSpan(0, solution.total, 0.0, solution)


@cache
def columns_of(call: Call) -> Columns:
    span = solve_call(call)
    return Columns.of(span.solution.actions(0, span.count))
