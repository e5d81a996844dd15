"""Plays somebody's moves: how far are they legal, and where do they first stop gaining on the goal?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Action, Pegs, Waste, broken_rule, moved
from hanoi_stream.puzzle.solver import Solution

Attempt = tuple[int | None, str, str]
"""Disk, source and target, as claimed. A disk of None is whichever lies on top."""


@dataclass(frozen=True)
class Judgement:
    """The first `legal` moves lead to `pegs`. `foul` says what is wrong with the next, if there is one."""

    puzzle: Puzzle
    legal: int
    pegs: Pegs
    waste: Waste | None
    wasted: Action | None
    foul: str | None

    @cached_property
    def optimal(self) -> int:
        return Solution(self.puzzle).total

    @cached_property
    def remaining(self) -> int:
        return Solution(Puzzle(self.pegs, self.puzzle.goal)).total


def judge(puzzle: Puzzle, attempts: Iterable[Attempt]) -> Judgement:
    """A move that agrees with the plan is legal and gains; only the others need a closer look."""
    pegs, legal, waste, wasted = puzzle.start, 0, None, None
    plan = Solution(puzzle)
    planned, arrival = plan.actions(0, plan.total), plan.total
    for attempt in attempts:
        disk, source, target = attempt
        best = None if waste else next(planned, None)
        if attempt != best and (
            disk is not None or best is None or attempt[1:] != best[1:]
        ):
            if rule := broken_rule(pegs, disk, source, target):
                what = "a disk" if disk is None else f"disk {disk}"
                return Judgement(
                    puzzle,
                    legal,
                    pegs,
                    waste,
                    wasted,
                    f"{what} from {source} to {target}, but {rule}",
                )
            if not waste:
                # Some positions have two shortest ways to the goal.
                plan = Solution(Puzzle(moved(pegs, source, target), puzzle.goal))
                planned = plan.actions(0, plan.total)
                if legal + 1 + plan.total != arrival:
                    waste = Waste(legal + 1, Action(*best) if best else None)
                    wasted = Action(pegs[source][-1], source, target)
        pegs[target].append(pegs[source].pop())
        legal += 1
    return Judgement(puzzle, legal, pegs, waste, wasted, None)
