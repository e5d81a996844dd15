from itertools import islice

from hypothesis import assume, given
from hypothesis import strategies as st

from hanoi_stream import Puzzle, solve
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import BLOCK, Columns, PlayedSpan, SolvedSpan, wasteful
from tests.puzzles import puzzles


@given(puzzles(), st.floats(0, 1), st.integers(1, 2500), st.data())
def test_both_kinds_of_span_are_the_solvers_moves(puzzle, fraction, count, data):
    solution = Solution(puzzle)
    assume(solution.total)
    step = min(solution.total - 1, int(solution.total * fraction))
    moves = list(islice(solve(puzzle, since=step), count))
    columns = Columns.of((move.disk, move.source, move.target) for move in moves)
    skip = data.draw(st.integers(0, len(moves) - 1))
    for span in (
        SolvedSpan(step, len(moves), 0.0, solution),
        PlayedSpan(step, len(moves), 0.0, moves[0].before, columns),
    ):
        assert span.columns() == columns
        assert span.last_move() == moves[-1]
        assert span.pegs_at(step + skip) == moves[skip].before
        assert list(span.cut(step + skip, span.last_step).moves()) == moves[skip:]
        for block in span.blocks():
            assert 0 < block.count <= BLOCK
            start = block.step - step
            assert block.columns() == columns.slice(start, start + block.count)
        assert sum(block.count for block in span.blocks()) == len(moves)


def test_blocks_end_at_the_same_steps_wherever_a_reader_began():
    solution = Solution(Puzzle([list(range(16, 1, -1)), [1], []], "C"))
    early, late = (SolvedSpan(step, 9000 - step, 0, solution) for step in (5, 3001))
    ends = [block.last_step for block in late.blocks()]
    assert len(ends) > 5
    assert ends == [block.last_step for block in early.blocks()][-len(ends) :]


def test_a_wasteful_move_keeps_its_mark_through_cuts():
    columns = Columns.of([(1, "A", "C"), (1, "C", "B"), (1, "B", "A")])
    span = PlayedSpan(0, 3, 0.0, Puzzle.tower(1).start, columns, {2: wasteful(None)})
    assert [move.wasteful for move in span.cut(1, 3, delay=0.5).moves()] == [
        True,
        False,
    ]
    assert (span.cut(1, 2).has_extras, span.cut(2, 3).has_extras) == (True, False)
