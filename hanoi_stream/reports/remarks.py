"""What a report says of a list beside its verdict.

Each is None if it does not apply.
"""

from itertools import chain

from hanoi_stream.errors import IllegalMove
from hanoi_stream.lists.move_list import MoveList
from hanoi_stream.puzzle.judge import Judge
from hanoi_stream.puzzle.position import Puzzle, format_position, tower_peg


def first_difference(moves: MoveList) -> str | None:
    """Where the pegs that the list shows are not those that its moves lead to."""
    from hanoi_stream.lists.shown_pegs import UNKNOWN, fingerprint

    judge = Judge(moves.puzzle.start)
    claims = chain.from_iterable(moves.blocks())
    for step, shown in enumerate(moves.shown):
        if step:
            try:
                judge.play(*next(claims))
            except IllegalMove:
                return None
        if shown in (UNKNOWN, fingerprint(judge.pegs)):
            continue
        right = format_position(judge.pegs)
        if not step:
            return (
                f"the pegs shown before the first move differ from the start, {right}"
            )
        return (
            f"the pegs shown after move {step:,} (line {moves.lines[step - 1]}) differ "
            f"from {right}, where the moves lead; the moves are what is judged"
        )
    return None


def second_run(moves: MoveList, judge: Judge) -> str | None:
    """A tower is finished, and the next move is from where it first stood."""
    start, step = tower_peg(moves.puzzle.start), judge.step
    if not (
        judge.foul and step and start and tower_peg(judge.pegs) not in (None, start)
    ):
        return None
    if judge.foul.attempt.source != start or len(moves.codes) < step + 2:
        return None
    return (
        f"a second run begins on line {moves.lines[step]}, and is judged as more moves "
        "of the first (save each run as a file of its own, or put `Answer:` on a line "
        "before the one that counts)"
    )


def wrong_tower(puzzle: Puzzle, judge: Judge) -> str | None:
    tower, goal = tower_peg(judge.pegs), tower_peg(puzzle.goal)
    if judge.foul or not (tower and goal) or tower in (goal, tower_peg(puzzle.start)):
        return None
    return (
        f"the goal is peg {goal}, but the whole tower ends on the wrong peg, {tower} "
        f"(--goal {tower} would accept it)"
    )
