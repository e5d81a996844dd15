"""The one judge of anybody's moves: is each legal, and which is the first to waste?"""

from collections.abc import Iterator

from hanoi_stream.errors import IllegalMove
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Action, Pegs, Waste, broken_rule, copy
from hanoi_stream.puzzle.solver import Solution

Claim = tuple[int | None, str, str]
"""Disk, source and target, as claimed. A disk of None is whichever lies on top."""


class Judge:
    """Takes one move at a time, from the position `pegs` at `step`.

    With a `goal` it also finds the first wasteful move. It does so by following a
    shortest solve, so that a move which agrees with that costs one comparison.
    """

    def __init__(self, pegs: Pegs, step: int = 0, goal: Pegs | None = None) -> None:
        self.pegs = copy(pegs)
        self.step = step
        self.first_wasteful: Waste | None = None
        self.wasteful_action: Action | None = None
        self._goal = goal
        self._plan: Iterator[tuple[int, str, str]] | None = None
        self._arrival = step
        if goal is not None:
            self._follow(self._shortest_way())

    @property
    def remaining(self) -> int:
        """The fewest moves from the present position to the goal."""
        return self._shortest_way().total

    def hint(self) -> Action | None:
        """The first move of a shortest way to the goal, or None at the goal."""
        way = self._shortest_way()
        if not way.total:
            return None
        return Action(*next(way.actions(0, 1)))

    def play(self, disk: int | None, source: str, target: str) -> int:
        """Make a move and return its disk. Raises IllegalMove, and changes nothing."""
        pegs = self.pegs
        rule = broken_rule(pegs, disk, source, target)
        if rule:
            raise IllegalMove(rule)
        disk = pegs[source].pop()
        pegs[target].append(disk)
        self.step += 1
        if self._plan is not None:
            planned = next(self._plan, None)
            if planned != (disk, source, target):
                self._leave_plan(Action(disk, source, target), planned)
        return disk

    def _leave_plan(self, made: Action, planned: tuple[int, str, str] | None) -> None:
        # Some positions have two shortest ways to the goal, and either is fine.
        way = self._shortest_way()
        if self.step + way.total == self._arrival:
            self._follow(way)
            return
        self._plan = None
        self.wasteful_action = made
        self.first_wasteful = Waste(self.step, planned and Action(*planned))

    def _follow(self, way: Solution) -> None:
        self._plan = way.actions(0, way.total)
        self._arrival = self.step + way.total

    def _shortest_way(self) -> Solution:
        assert self._goal is not None, "this judge knows only the rules"
        return Solution(Puzzle(self.pegs, self._goal))
