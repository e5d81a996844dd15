"""The one judge of anybody's moves: is each legal, and which is the first to waste?"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

from hanoi_stream.errors import IllegalMove
from hanoi_stream.puzzle.distances import best_move
from hanoi_stream.puzzle.plan import distance, places
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import (
    Action,
    Attempt,
    Foul,
    Pegs,
    Waste,
    broken_rule,
    copy,
)
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import Columns, SolvedSpan

_MANY = 64
_FLOOR = 255  # as a disk beneath each peg, on which any other can go

Claim = tuple[int | None, str, str]
"""Disk, source and target, as claimed. A disk of None is whichever lies on top."""


class Judge:
    """Takes one move at a time, from the position `pegs` at `step`.

    With a `goal` it also finds the first wasteful move. It does so by following a
    shortest solve, so that a move which agrees with that costs one comparison. One
    that `counts_waste` goes on from there, and counts all `wasteful_moves`.
    """

    def __init__(
        self,
        pegs: Pegs,
        step: int = 0,
        goal: Pegs | None = None,
        first_wasteful: Waste | None = None,
        *,
        counts_waste: bool = False,
    ) -> None:
        self.pegs = copy(pegs)
        self.step = step
        self.first_wasteful = first_wasteful
        self.wasteful_action: Action | None = None
        self.foul: Foul | None = None
        self.wasteful_moves = 0
        self._counts_waste = counts_waste
        self._good_moves = 0
        self._goal = goal
        self._goal_places = places(goal or {})
        self._plan: Iterator[tuple[int, str, str]] | None = None
        self._way: Solution | None = None
        self._arrival = step  # at the goal, if no more moves are wasted
        if goal is not None and first_wasteful is None:
            self._follow(self._shortest_way())
        elif counts_waste:
            self._arrival += self._distance()

    @property
    def remaining(self) -> int:
        """The fewest moves from the present position to the goal."""
        if self._plan is not None or self._counts_waste:
            return self._arrival - self.step
        return self._distance()

    def hint(self) -> Action | None:
        """The first move of a shortest way to the goal, or None at the goal."""
        assert self._goal is not None, "this judge knows only the rules"
        return best_move(self.pegs, self._goal)

    def play(self, disk: int | None, source: str, target: str) -> int:
        """Make a move and return its disk. Raises IllegalMove, and changes nothing."""
        pegs = self.pegs
        rule = broken_rule(pegs, disk, source, target)
        if rule:
            raise IllegalMove(rule.message)
        disk = pegs[source].pop()
        pegs[target].append(disk)
        self.step += 1
        if self._plan is not None:
            planned = next(self._plan, None)
            if planned != (disk, source, target):
                self._leave_plan(Action(disk, source, target), planned)
        elif self._counts_waste:
            self._measure()
        return disk

    def play_all(self, claims: list[Claim]) -> list[tuple[int, str, str]]:
        """Make the moves up to an illegal one, which is kept as `foul`.

        Returns those that were made.
        """
        made = self._skip_planned(claims)
        if made:
            return made
        try:
            for disk, source, target in claims:
                made.append((self.play(disk, source, target), source, target))
        except IllegalMove:
            self.foul = self.foul_of(*claims[len(made)])
        return made

    def foul_of(self, disk: int | None, source: str, target: str) -> Foul | None:
        """Return what would be wrong with a move, or None if it is legal."""
        rule = broken_rule(self.pegs, disk, source, target)
        if rule is None:
            return None
        return Foul(Attempt(disk, source, target, self.hint()), rule)

    def _skip_planned(self, claims: list[Claim]) -> list[tuple[int, str, str]]:
        """Make many moves at once if they are just how the plan goes on."""
        way, left = self._way, self._arrival - self.step
        if way is None or not _MANY <= len(claims) <= left:
            return []
        span = SolvedSpan(way.total - left, len(claims), 0.0, way)
        planned: list[tuple[int, str, str]] = []
        unnamed: list[Claim] = []
        for block in span.blocks():
            with_disks, without = _as_claims(block.columns())
            planned += with_disks
            unnamed += without
        if claims not in (planned, unnamed):
            return []
        self.pegs = way.pegs_at(span.last_step)
        self.step += span.count
        self._plan = way.actions(span.last_step, way.total)
        return planned

    def _leave_plan(self, made: Action, planned: tuple[int, str, str] | None) -> None:
        # Some positions have two shortest ways to the goal, and either is fine.
        if self.step + self._distance() == self._arrival:
            self._follow(self._shortest_way())
            return
        self._plan = self._way = None
        if self.first_wasteful is None:
            self.wasteful_action = made
            self.first_wasteful = Waste(
                self.step, Action(*planned) if planned else None
            )
        if self._counts_waste:
            self._measure()

    def _measure(self) -> None:
        """Count a move that was made without a plan, if it brought nothing."""
        arrival = self.step + self._distance()
        if arrival > self._arrival:
            self.wasteful_moves += 1
            self._arrival, self._good_moves = arrival, 0
            return
        # A plan costs as much as measuring many moves, so it waits for a good run.
        self._good_moves += 1
        if self._good_moves == _MANY:
            self._follow(self._shortest_way())

    def _distance(self) -> int:
        assert self._goal is not None, "this judge knows only the rules"
        return distance(places(self.pegs), self._goal_places)

    def _follow(self, way: Solution) -> None:
        self._way = way
        self._plan = way.actions(0, way.total)
        self._arrival = self.step + way.total

    def _shortest_way(self) -> Solution:
        assert self._goal is not None, "this judge knows only the rules"
        return Solution(Puzzle(self.pegs, self._goal))


@lru_cache(maxsize=1024)
def interned(disk: int | None, source: str, target: str) -> Any:
    """A claim as one shared object. Long lists of those are quick to compare."""
    return disk, source, target


def after_legal(pegs: Pegs, actions: Columns) -> Pegs | None:
    """Where many moves lead, or None if one is illegal. Only a Judge says why."""
    stacks = {peg: [_FLOOR, *stack] for peg, stack in pegs.items()}
    disks, *routes = actions
    sources, targets = (map(stacks.__getitem__, names) for names in routes)
    try:
        for disk, source, target in zip(disks, sources, targets, strict=True):
            if target[-1] <= disk or source.pop() != disk:
                return None
            target.append(disk)
    except KeyError:  # no such peg
        return None
    return {peg: stack[1:] for peg, stack in stacks.items()}


@lru_cache(maxsize=16)
def _as_claims(columns: Columns) -> tuple[list[tuple[int, str, str]], list[Claim]]:
    """Return a block's moves with their disks, and without. Few blocks differ."""
    _, sources, targets = columns
    with_disks = list(map(interned, *columns))
    return with_disks, list(map(interned, repeat(None), sources, targets))
