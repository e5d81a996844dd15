"""Lists that are read while a program still prints them."""

import signal
import subprocess

import pytest

from hanoi_stream import check, read
from tests.support import (
    PATIENCE,
    SAMPLES,
    output,
    refusal,
    run,
    started,
    wait_for,
    written,
)

SENTENCES = [f"Move disk {move}\n" for move in ("1 from A to B", "2 from A to C")]
LAST = "Move disk 1 from B to C\n"


def test_each_move_shows_before_the_next_is_printed():
    command = ("view", "-", "--follow", "--disks", 2, "--format", "arrows")
    with started(*command, stdin=subprocess.PIPE) as viewer:
        for line, shown in zip(SENTENCES, ["A>>B\n", "A>>C\n"], strict=True):
            viewer.stdin.write(line)
            viewer.stdin.flush()
            assert viewer.stdout.readline() == shown
        assert viewer.communicate(LAST)[0] == "B>>C\n"
        assert viewer.returncode == 0


@pytest.mark.posix
def test_a_growing_file_is_followed_past_the_goal_until_ctrl_c(tmp_path):
    moves, recording = tmp_path / "moves.txt", tmp_path / "moves.hanoi"
    moves.write_text("".join(SENTENCES) + LAST)
    with started(
        "record", moves, "--follow", "--disks", 2, "-o", recording
    ) as recorder:
        wait_for(lambda: written(recording) == (3, False))
        with moves.open("a") as file:
            file.write("Move disk 1 from C to A")
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(PATIENCE) == 0
    recorded = read(recording)
    assert [move.disk for move in recorded] == [1, 2, 1, 1]
    assert recorded.end.reason == "stopped"
    assert check(recording).verdict == check(moves).verdict == "unsolved"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_limit_ends_a_followed_file(tmp_path, encoding):
    moves, recording = tmp_path / "moves.txt", tmp_path / "moves.hanoi"
    moves.write_text("1 2 1\n1 3 2\n2 3 1\n", encoding=encoding)
    pattern = "--pattern", "{from} {to} {disk}"
    output(
        "record",
        moves,
        "--follow",
        "--disks",
        2,
        "--limit",
        3,
        "-o",
        recording,
        *pattern,
    )
    assert written(recording) == (3, True)
    assert check(recording).verdict == "optimal"


def test_following_needs_the_puzzle():
    assert "--disks" in refusal(run("view", "-", "--follow", input=LAST), 2)


def test_a_recording_is_not_taken_for_a_list():
    done = run("view", SAMPLES / "sample-3-disks.hanoi", "--follow", "--disks", 3)
    assert "leave out --follow" in refusal(done, 2)
