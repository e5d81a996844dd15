"""`read` and `check` need no event loop, and do not mind one."""

import sys

import pytest

from hanoi_stream import BadRequest, HanoiError, Puzzle, check, read
from tests.puzzles import expected_moves
from tests.support import execute


def test_read_gives_moves_hello_and_end():
    moves = read(Puzzle.tower(4), since=10)
    assert (moves.hello.disks, moves.end) == (4, None)
    expected = expected_moves(Puzzle.tower(4), since=10)
    assert [move.after for move in moves] == [move["after"] for move in expected]
    assert moves.end.reason == "solved"


@pytest.mark.anyio
async def test_both_work_while_a_loop_runs(server):
    assert len(list(read(f"{server.url}/solve?disks=3"))) == 7
    assert check(text="A->C").verdict == "optimal"


def test_a_missing_file_raises_at_once(tmp_path):
    with pytest.raises(HanoiError, match="nothing"):
        read(tmp_path / "nothing")


def test_a_reader_that_stops_early_does_not_hold_up_the_exit():
    script = "from hanoi_stream import *; m = read(Puzzle.tower(40)); next(m)"
    done = execute(sys.executable, "-c", script)
    assert (done.returncode, done.stderr) == (0, "")


def test_check_takes_a_path_or_a_text():
    assert check("A->C").verdict == "unreadable"
    with pytest.raises(BadRequest):
        check("answer.txt", text="A->C")
