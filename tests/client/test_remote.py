"""The recorder and the viewers distrust the server."""

import json

import pytest

from hanoi_stream import Puzzle
from hanoi_stream.stream.log import SolveLog
from hanoi_stream.wire.events import hello_fields
from tests.network import scripted_server
from tests.puzzles import expected_moves
from tests.support import output, refusal, run

HELLO = hello_fields(SolveLog(Puzzle.tower(3)).hello)
MOVES = expected_moves(Puzzle.tower(3))
LIES = {
    "a gap": MOVES[3],
    "a repeated step": MOVES[1],
    "over the limit of 1 MiB": bytes(2**20 + 1),
    "not whole msgpack": b"\xc1",
    "must be a map": b"\x01",
    "text, not msgpack": "{}",
    "illegal": MOVES[2] | {"from": "B", "disk": 2, "to": "C"},
    "do not follow": MOVES[2] | {"after": HELLO["goal"]},
    "delay must be seconds": MOVES[2] | {"delay": float("nan")},
    "not the goal": {"type": "end", "step": 2, "reason": "solved"},
    "\\x1b[2J\\n": {"type": "error", "code": "damaged", "message": "\x1b[2J\n"},
}


@pytest.mark.parametrize("cause", LIES)
def test_a_lie_ends_the_recorder_with_a_valid_file(tmp_path, cause):
    with scripted_server([HELLO, *MOVES[:2], LIES[cause], *MOVES[2:]]) as (url, paths):
        assert cause in refusal(run("record", url, "-o", tmp_path / "r.hanoi"), 1)
    assert len(paths) == 1
    facts = json.loads(run("info", tmp_path / "r.hanoi", "--verify", "--json").stdout)
    assert (facts["status"], facts["moves"]) == ("unfinished", 2)


def test_a_viewer_prints_what_was_good_and_then_the_error():
    with scripted_server([HELLO, *MOVES[:2], MOVES[3]]) as (url, _):
        done = run("view", url)
    assert "a gap" in refusal(done, 1)
    assert done.stdout == output("solve", "--disks", 3, "--limit", 2)


def test_a_servers_words_cannot_steer_the_terminal():
    end = {"type": "end", "step": 0, "reason": "illegal", "message": "\x1b]0;title\x07"}
    with scripted_server([HELLO | {"id": "\x1b[2J"}, {"type": "future"}, end]) as (
        url,
        _,
    ):
        done = run("view", url, "--format", "jsonl")
    assert done.returncode == 0
    assert "title" in done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
