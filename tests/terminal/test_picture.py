import re

from hypothesis import assume, given
from hypothesis import strategies as st

from hanoi_stream import solve
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.terminal.picture import before_and_after, board, call_lines
from tests.puzzles import puzzles

WIDTH, HEIGHT = 80, 11  # what an 80x24 terminal leaves for the pegs


def numbers(lines):
    return sorted(
        int(number) for line in lines for number in re.findall(r"\d+", line.plain)
    )


@given(puzzles() | puzzles(12))
def test_every_disk_is_legible_at_80_by_24(puzzle):
    assume(puzzle.start != puzzle.goal)
    move, disks = next(solve(puzzle)), list(range(1, puzzle.disks + 1))
    playing, paused = (
        board(move.after, move.disk, WIDTH, HEIGHT),
        before_and_after(move, WIDTH, HEIGHT),
    )
    assert (numbers(playing), numbers(paused)) == (disks, sorted(disks * 2))
    for lines in (playing, paused):
        assert len(lines) <= HEIGHT and {len(line) for line in lines} == {WIDTH}
        assert any(mark in line.plain for line in lines for mark in "▼◀")


@given(puzzles(), st.integers(0, 200), st.integers(0, 70))
def test_any_size_can_be_drawn(puzzle, width, height):
    assume(puzzle.start != puzzle.goal)
    calls = Solution(puzzle).calls_at(1)
    assert before_and_after(next(solve(puzzle)), width, height)
    lines = call_lines(calls, width, height or 1)
    assert len(lines) == min(len(calls), height or 1) and lines[-1].plain.endswith(
        f"▶ {calls[-1]}"
    )
