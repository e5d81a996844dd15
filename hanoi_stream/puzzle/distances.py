"""How far each position of a run is from the goal, which judges every move.

A move is wasteful unless it leaves one move fewer than there were before it.
"""

from collections.abc import Sequence

from hanoi_stream.puzzle.plan import distance, places
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Action, Move, Pegs
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import MoveSpan, SolvedSpan


def remaining_at(pegs: Pegs, goal: Pegs) -> int:
    return distance(places(pegs), places(goal))


def remaining_after(span: MoveSpan, goal: str) -> Sequence[int]:
    """Return what remains after each move, on the way to the `places` of a goal."""
    if isinstance(span, SolvedSpan):
        left = span.solution.total - span.step
        return range(left - 1, left - 1 - span.count, -1)
    now, found = list(places(span.pegs_at(span.step))), []
    disks, _, targets = span.columns()
    for disk, target in zip(disks, targets, strict=True):
        now[disk - 1] = target
        found.append(distance("".join(now), goal))
    return found


def is_wasteful(move: Move, goal: Pegs) -> bool:
    return remaining_at(move.after, goal) >= remaining_at(move.before, goal)


def best_move(pegs: Pegs, goal: Pegs) -> Action | None:
    """Return the first move of a shortest way to the goal, or None at the goal."""
    way = Solution(Puzzle(pegs, goal))
    return Action(*next(way.actions(0, 1))) if way.total else None
