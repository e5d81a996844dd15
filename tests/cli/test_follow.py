"""Lists that are read while a program still prints them."""

import subprocess

from hanoi_stream import read
from tests.support import PATIENCE, SAMPLES, refusal, run, started, wait_for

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


def test_a_growing_file_is_recorded_until_it_is_solved(tmp_path):
    moves, recording = tmp_path / "moves.txt", tmp_path / "moves.hanoi"
    moves.write_text("".join(SENTENCES))
    with started(
        "record", moves, "--follow", "--disks", 2, "-o", recording
    ) as recorder:
        wait_for(recording.exists)
        with moves.open("a") as file:
            file.write(LAST)
        assert recorder.wait(PATIENCE) == 0
    recorded = read(recording)
    assert [move.disk for move in recorded] == [1, 2, 1]
    assert recorded.end.reason == "solved"


def test_following_needs_the_puzzle():
    assert "--disks" in refusal(run("view", "-", "--follow", input=LAST), 2)


def test_a_recording_is_not_taken_for_a_list():
    done = run("view", SAMPLES / "sample-3-disks.hanoi", "--follow", "--disks", 3)
    assert "leave out --follow" in refusal(done, 2)
