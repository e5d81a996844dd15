import json
import shutil
from urllib.parse import quote

import pytest

from hanoi_stream import Puzzle
from tests.puzzles import expected_moves
from tests.support import (
    ROOT,
    SAMPLES,
    decoded,
    messages,
    moves_in,
    next_event,
    output,
    refusal,
    run,
    steps_in,
    wait_for,
    written,
)


def test_it_waits_for_its_first_subscriber_and_stays_when_finished(serve):
    server = serve("--disks", 3, "--rate", 50, "--record")
    assert server.sessions()["main"].items() >= {"step": 0, "paused": True}.items()
    hello, clock, *moves, end = server.events("/")
    assert (hello["step"], hello["live"]) == (0, True)
    assert clock == {
        "type": "clock",
        "step": 0,
        "at": clock["at"],
        "rate": 50.0,
        "paused": False,
    }
    assert moves == expected_moves(Puzzle.tower(3), delay=0.02)
    assert server.events("/live/main") == [
        hello | {"step": 7, "pegs": hello["goal"]},
        end,
    ]
    assert moves_in(server.events("/live/main?since=5")) == moves[5:]


def test_late_returning_and_early_subscribers(serve):
    server = serve("--disks", 30, "--rate", 200)
    first = server.events("/?limit=20")
    hello, _, move, _ = server.events("/?limit=1")
    assert hello["step"] >= 20
    assert (move["step"], move["before"]) == (hello["step"] + 1, hello["pegs"])
    back = server.events(f"/?since=20&id={hello['id']}&limit=200")
    assert moves_in(first + back) == expected_moves(
        Puzzle.tower(30), limit=220, delay=0.005
    )
    ahead = server.sessions()["main"]["step"] + 50
    assert steps_in(server.events(f"/?since={ahead}&limit=1")) == [ahead + 1]
    assert server.sessions()["main"]["step"] > ahead


def test_subscribers_of_every_shape_share_the_edge(serve):
    server = serve("--disks", 7, "--rate", 150, "--paused")
    with (
        server.connect("/") as plain,
        server.connect("/?encoding=json") as text,
        server.connect("/?limit=9") as short,
    ):
        server.control("resume")
        expected = expected_moves(Puzzle.tower(7), delay=1 / 150)
        for client, count in ((plain, 127), (text, 127), (short, 9)):
            assert moves_in(map(decoded, messages(client))) == expected[:count]


def test_after_a_crash_the_clock_has_run_on(serve):
    server = serve("--disks", 30, "--rate", 100)
    hello, clock, *_ = server.events("/?limit=5")
    server.kill()
    again, clock_again, _ = serve("--resume").events("/?limit=0")
    assert (again["id"], again["disks"], clock_again) == (hello["id"], 30, clock)
    assert again["step"] > 5


@pytest.mark.posix
def test_after_a_clean_shutdown_it_goes_on_where_it_stopped(serve, tmp_path):
    server = serve("--disks", 30, "--rate", 100, forked=False)
    with server.connect("/") as client:
        hello = next_event(client)
        next_event(client, "move")
        assert server.stop() == 0
        events = list(map(decoded, messages(client)))
    assert client.close_code == 1001
    assert "end" not in {event["type"] for event in events}
    held = json.loads((tmp_path / ".sessions/main.json").read_text())["segments"][-1][
        "step"
    ]
    assert held >= max(steps_in(events), default=1)
    again, clock, _ = serve("--disks", 30, "--resume").events("/?limit=0")
    assert (again["id"], clock["step"], clock["rate"], clock["paused"]) == (
        hello["id"],
        held,
        100,
        False,
    )


def test_only_the_named_session_starts_afresh(serve, tmp_path):
    server = serve("--disks", 4)
    server.control("create", "other", disks=5, paused=True)
    before = server.sessions()
    server.stop()
    assert "another puzzle" in refusal(
        run("serve", "--disks", 5, "--resume", "--dir", tmp_path, "--port", 0), 2
    )
    after = serve("--disks", 4).sessions()
    assert after["other"] == before["other"]
    assert after["main"]["id"] != before["main"]["id"]


def test_a_broadcast_takes_the_sessions_clock_and_survives_a_restart(serve, tmp_path):
    shutil.copy(SAMPLES / "sample-largest-moves-twice.hanoi", tmp_path / "a.hanoi")
    server = serve(tmp_path / "a.hanoi", "--rate", 100)
    expected = expected_moves(Puzzle("3//2,1", "2,1//3"), delay=0.01)
    assert moves_in(server.events("/")) == expected
    server.stop()
    server = serve("--resume")
    assert moves_in(server.events("/?since=first")) == expected
    server.stop()
    (tmp_path / "a.hanoi").unlink()
    assert "a.hanoi" in serve("--resume").events("/")[0]["message"]


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_the_servers_recording_goes_on_in_the_same_file(serve, tmp_path, how):
    server = serve("--disks", 9, "--rate", 300, "--record")
    server.events("/?limit=100")
    getattr(server, how)()
    serve("--resume", "--record")
    (path,) = tmp_path.glob("main-*.hanoi")
    wait_for(lambda: written(path)[1])
    output("info", path, "--verify")
    assert output("replay", path, "--rate", 0) == output("solve", "--disks", 9)


def test_a_stored_session_of_format_1_opens_for_good(serve, tmp_path):
    (tmp_path / ".sessions").mkdir()
    shutil.copy(
        ROOT / "tests/live/session-format-1.json", tmp_path / ".sessions/main.json"
    )
    hello, clock, *moves, _ = serve("--resume").events("/?since=first&limit=4")
    assert (hello["id"], hello["disks"], hello["first"]) == (
        "5e5510f0f0a71001",
        64,
        2**60,
    )
    assert clock == {
        "type": "clock",
        "step": 2**60 + 4,
        "at": 1798000020.0,
        "rate": 4.0,
        "paused": True,
    }
    assert [move["delay"] for move in moves] == [0.5, 0.5, 9.25, 9.75]


@pytest.mark.parametrize(
    "name", ["कक्षा ७", "ห้องเรียน", "می\u200cروم", "𠀀" * 64, "\u095b" * 45]
)
def test_a_name_in_any_script_is_served_stored_and_recorded(serve, tmp_path, name):
    server = serve("--record", "--paused")
    assert server.control("create", name, disks=2, rate=1000)["name"] == name
    assert steps_in(server.events(f"/live/{quote(name)}")) == [1, 2, 3]
    wait_for(lambda: [p for p in tmp_path.glob(f"{name[:9]}*") if written(p)[1]])
    server.stop()
    server = serve("--record")
    assert server.sessions()[name]["step"] == 3
    assert server.get("/healthz").status == 200


def test_an_accent_names_the_same_session_however_it_is_typed(serve):
    server, composed, decomposed = serve(), "caf\u00e9", "cafe\u0301"
    assert server.control("create", decomposed, disks=1, paused=True)["type"] == "ok"
    assert server.control("create", composed, disks=1)["code"] == "exists"
    assert server.control("step", composed)["step"] == 1
    assert server.events(f"/live/{quote(decomposed)}")[0]["step"] == 1
    assert server.control("delete", decomposed)["type"] == "ok"
    assert list(server.sessions()) == ["main"]


def test_recordings_with_any_kind_of_space_are_listed_and_served(serve, tmp_path):
    names = ["a\u00a0b", "a\u3000b"]
    for name in names:
        shutil.copy(SAMPLES / "sample-3-disks.hanoi", tmp_path / f"{name}.hanoi")
    server = serve()
    listed = json.loads(server.get("/api/streams").text)["recordings"]
    assert [entry["name"] for entry in listed] == names
    for name in names:
        assert len(steps_in(server.events(f"/recordings/{quote(name)}?rate=0"))) == 7


def test_names_that_some_file_systems_confuse_are_sessions_of_their_own(
    serve, tmp_path
):
    names = ["Lesson", "lesson", "LESSON", "CON", "nul.txt", "COM1 .a"]
    server = serve("--record", "--paused")
    for disks, name in enumerate(names, 1):
        server.control("create", name, disks=disks, paused=True)
    server.control("delete", "Lesson")
    server.kill()
    server = serve("--record")
    disks = {name: state["disks"] for name, state in server.sessions().items()}
    assert disks == {"main": 6} | dict(zip(names[1:], range(2, 7), strict=True))
    wait_for(lambda: len(list(tmp_path.glob("*.hanoi"))) >= 7)
    files = [path.name.lower() for path in tmp_path.rglob("*")]
    assert len(set(files)) == len(files)
    assert not {"con", "nul", "com1 "} & {name.partition(".")[0] for name in files}
