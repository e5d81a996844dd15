import json
import os
import re
import signal

import pytest

from hanoi_stream import Puzzle
from tests.puzzles import expected_moves
from tests.support import (
    PATIENCE,
    SAMPLES,
    free_port,
    moves_in,
    output,
    refusal,
    replayed,
    run,
    started,
    steps_in,
    wait_for,
    written,
)

KILLED = -signal.SIGKILL if os.name == "posix" else 1


def info(path):
    return json.loads(run("info", path, "--json").stdout or "{}")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "r.hanoi"


def test_info_of_a_sample():
    sample = SAMPLES / "sample-3-disks.hanoi"
    facts = {
        "status": "complete",
        "disks": 3,
        "first_step": 0,
        "last_step": 7,
        "moves": 7,
        "duration": 3.5,
    }
    assert json.loads(output("info", sample, "--verify", "--json")) == facts | {
        "bytes": sample.stat().st_size
    }


def test_a_window_is_complete_and_replays_as_stopped(path):
    output("record", "--disks", 64, "--since", 10**18, "--limit", 5, "-o", path)
    hello, *moves, end = replayed(path)
    assert (hello["first"], hello["total"], hello["live"]) == (
        10**18,
        10**18 + 5,
        False,
    )
    assert moves == expected_moves(Puzzle.tower(64), 10**18, 5)
    assert (end["reason"], info(path)["status"], info(path)["first_step"]) == (
        "stopped",
        "complete",
        str(10**18),
    )


@pytest.mark.parametrize(
    ("how", "code"),
    [pytest.param("interrupt", 130, marks=pytest.mark.posix), ("kill", KILLED)],
)
def test_an_interrupted_recorder_leaves_a_file_that_resumes(server, path, how, code):
    url = f"{server.url}/solve?disks=14"
    with started("record", url, "--rate", 200, "-o", path) as recorder:
        wait_for(lambda: written(path)[0])
        assert "another recorder" in refusal(
            run("record", url, "-o", path, "--resume"), 1
        )
        assert "another recorder" in refusal(
            run("record", url, "-o", path, "--force"), 1
        )
        recorder.kill() if how == "kill" else recorder.send_signal(signal.SIGINT)
        assert recorder.wait(PATIENCE) == code
        assert "Traceback" not in recorder.stderr.read()
    cut = run("replay", path, "--rate", 0)
    assert (cut.returncode, "unfinished" in cut.stderr) == (0, True)
    assert (run("info", path).returncode, run("info", path, "--verify").returncode) == (
        0,
        1,
    )
    output("record", url, "-o", path, "--resume", "--limit", 16000)
    assert steps_in(replayed(path)) == list(range(1, 16001))


def test_it_rides_out_a_killed_server(serve, path):
    first = serve("--disks", 11, "--rate", 500, port=free_port())
    with started("record", first.url, "-o", path) as recorder:
        wait_for(lambda: written(path)[0])
        first.kill()
        serve("--resume", port=first.port)
        assert recorder.wait(PATIENCE) == 0
    assert moves_in(replayed(path)) == expected_moves(Puzzle.tower(11), delay=1 / 500)


def test_it_says_when_it_gives_up(serve, path):
    server = serve("--disks", 20, "--rate", 100)
    with started("record", server.url, "-o", path, "--retry-for", 0.3) as recorder:
        wait_for(lambda: written(path)[0])
        server.kill()
        assert recorder.wait(PATIENCE) == 1
        assert "error: gave up at step" in recorder.stderr.read()
    assert info(path)["status"] == "unfinished"


def test_nothing_is_overwritten_unasked_or_by_a_failure(path):
    output("record", "--disks", 3, "-o", path)
    whole = path.read_bytes()
    assert "--force" in refusal(run("record", "--disks", 4, "-o", path), 1)
    assert "no server" in refusal(
        run("record", f"ws://127.0.0.1:{free_port()}", "-o", path, "--force"), 1
    )
    output("record", "--disks", 3, "-o", path, "--resume")
    assert path.read_bytes() == whole
    path.write_bytes(whole[:-1])
    assert "another run" in refusal(
        run("record", "--disks", 4, "-o", path, "--resume"), 1
    )
    assert path.read_bytes() == whole[:-1]
    output("record", "--disks", 4, "-o", path, "--force")
    assert info(path)["moves"] == 15


def test_resume_leaves_a_file_of_another_kind_alone(path):
    path.write_text("my notes")
    assert "not a recording" in refusal(
        run("record", "--disks", 3, "-o", path, "--resume"), 2
    )
    assert path.read_text() == "my notes"


def test_a_copy_of_an_unfinished_recording_is_unfinished(path, tmp_path):
    path.write_bytes((SAMPLES / "sample-3-disks.hanoi").read_bytes()[:-1])
    output("record", path, "-o", tmp_path / "copy.hanoi")
    assert (
        info(tmp_path / "copy.hanoi").items()
        >= {"status": "unfinished", "moves": 7}.items()
    )


def test_damage_plays_up_to_it_and_exits_1(path):
    output("record", "--disks", 14, "-o", path)
    data = bytearray(path.read_bytes())
    data[len(data) * 5 // 8] ^= 1
    path.write_bytes(data)
    done = run("replay", path, "--format", "arrows")
    assert "damaged after step 8192" in refusal(done, 1)
    assert done.stdout == output(
        "solve", "--disks", 14, "--limit", 8192, "--format", "arrows"
    )
    assert info(path).items() >= {"status": "damaged", "last_step": 8192}.items()
    assert "damaged" in refusal(run("record", "--disks", 14, "-o", path, "--resume"), 1)
    output("record", path, "--limit", 8192, "-o", path.with_name("good.hanoi"))


def test_a_solve_that_cannot_fit_is_refused_with_its_size(path):
    assert "221.4 EB" in refusal(run("record", "--disks", 64, "-o", path), 2)
    assert not path.exists()


def test_fps_is_refused(server, path):
    assert "fps" in refusal(
        run("record", f"{server.url}/live/main?fps=5", "-o", path), 2
    )


@pytest.mark.posix
def test_long_work_shows_a_bar_on_a_terminal(server, path):
    screen, terminal = os.openpty()
    with started(
        "record",
        f"{server.url}/solve?disks=20&rate=100",
        "-o",
        path,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ):
        os.close(terminal)
        drawn = b""
        while b"moves" not in drawn:
            drawn += os.read(screen, 4096)
    os.close(screen)
    assert b"Recording" in drawn


def test_a_complete_file_does_not_pass_for_another_run(server, path):
    output("record", "--disks", 3, "-o", path)
    whole = path.read_bytes()
    for source in (("--disks", 10), (f"{server.url}/solve?disks=10",)):
        assert "another run" in refusal(
            run("record", *source, "-o", path, "--resume"), 1
        )
    assert path.read_bytes() == whole


def test_the_advice_about_damage_at_the_end_works(path):
    path.write_bytes((SAMPLES / "sample-3-disks.hanoi").read_bytes()[:-60] + b"x" * 60)
    advice = re.search(
        "`record (--limit 7)`", refusal(run("replay", path, "--rate", 0), 1)
    )
    output("record", path, *advice[1].split(), "-o", path.with_name("good.hanoi"))
    assert info(path.with_name("good.hanoi"))["moves"] == 7


@pytest.mark.parametrize(
    ("part", "kept"), [("--limit 2", False), ("--since 5", False), ("--limit 5", True)]
)
def test_a_part_of_a_list_names_no_waste_outside_it(path, part, kept):
    moves = "A->C\nA->B\nC->B\nA->C\nB->C\nC->A\n"
    output("record", "-", *part.split(), "-o", path, input=moves)
    assert ("first_wasteful" in replayed(path)[0]) == kept


@pytest.mark.parametrize("source", ["--disks 2", "-"])
def test_a_rate_gives_the_delays_without_the_wait(path, source):
    moves = "A->B\nA->C\nB->C\n"
    output("record", *source.split(), "--rate", 0.001, "-o", path, input=moves)
    assert moves_in(replayed(path)) == expected_moves(Puzzle.tower(2), delay=1000.0)


@pytest.mark.posix
def test_a_recorder_whose_file_is_deleted_says_so(server, path):
    with started(
        "record", f"{server.url}/solve?disks=20&rate=100", "-o", path
    ) as child:
        wait_for(lambda: written(path)[0])
        path.unlink()
        assert child.wait(PATIENCE) == 1
        assert "the file was deleted" in child.stderr.read()
