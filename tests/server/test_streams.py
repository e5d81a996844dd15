"""The protocol, as a stock websockets client and stock decoders see it."""

import json
from itertools import pairwise

import pytest

from hanoi_stream import Puzzle
from tests.puzzles import expected_moves
from tests.support import (
    LAST,
    decoded,
    messages,
    moves_in,
    next_event,
    output,
    started,
    steps_in,
    unpacked,
    wait_for,
)


def test_a_solve_is_one_binary_message_an_event(server):
    with server.connect("/solve?disks=3") as client:
        received = list(messages(client))
    assert client.close_code == 1000
    assert {type(message) for message in received} == {bytes}
    hello, *moves, end = map(decoded, received)
    start, goal = {"A": [3, 2, 1], "B": [], "C": []}, {"A": [], "B": [], "C": [3, 2, 1]}
    assert hello == {
        "type": "hello",
        "protocol": 1,
        "id": hello["id"],
        "disks": 3,
        "start": start,
        "goal": goal,
        "first": 0,
        "total": 7,
        "step": 0,
        "pegs": start,
        "live": False,
    }
    assert moves == expected_moves(Puzzle.tower(3))
    assert end == {"type": "end", "step": 7, "reason": "solved"}


@pytest.mark.parametrize("disks", [11, 12, 64])
def test_frames_of_either_header_length(server, disks):
    events = server.events(f"/solve?disks={disks}&since=7&limit=2000")
    assert moves_in(events) == expected_moves(Puzzle.tower(disks), 7, 2000)
    assert events[-1] == {"type": "end", "step": 2007, "reason": "limit"}


def test_json_is_text_and_exact(server):
    with server.connect(
        f"/solve?disks=64&since={LAST - 2}&encoding=json&rate=100"
    ) as client:
        hello, *moves, end = map(json.loads, messages(client))
    assert (hello["total"], end["step"]) == (str(LAST), str(LAST))
    expected = expected_moves(Puzzle.tower(64), LAST - 2, delay=0.01)
    assert moves == [move | {"step": str(move["step"])} for move in expected]


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
@pytest.mark.parametrize("batch", [7, 1_000_000])
def test_batches(server, encoding, batch):
    with server.connect(
        f"/solve?disks=64&limit=3000&batch={batch}&encoding={encoding}"
    ) as client:
        received = list(messages(client))
    split = (
        unpacked
        if encoding == "msgpack"
        else lambda text: list(map(json.loads, text.split("\n")))
    )
    hello, *batches, end = map(split, received)
    assert len(hello) == len(end) == 1
    assert 1 < max(map(len, batches)) <= batch
    assert max(map(len, received)) <= 512 * 1024
    assert [move for moves in batches for move in moves] == expected_moves(
        Puzzle.tower(64), limit=3000
    )


@pytest.mark.parametrize(
    ("path", "code", "close"),
    [
        ("/solve?disks=0", "bad-request", 4400),
        ("/solve?disks=3&since=8", "bad-request", 4400),
        ("/solve?disks=3&since=-1", "bad-request", 4400),
        ("/solve?disks=3&rate=nan", "bad-request", 4400),
        ("/solve?disks=3&rate=1e-320", "bad-request", 4400),
        ("/solve?disks=3&batch=0", "bad-request", 4400),
        ("/solve?disks=3&encoding=xml", "bad-request", 4400),
        ("/solve?disks=3&fps=5", "bad-request", 4400),
        pytest.param(
            "/solve?disks=3&limit=" + "9" * 5000, "bad-request", 4400, id="digits"
        ),
        ("/recordings/sample-last-of-64?since=0", "bad-request", 4400),
        ("/solve?disks=3&id=other", "replaced", 4409),
        ("/live/main?id=other", "replaced", 4409),
        ("/live/nobody", "not-found", 4404),
        ("/recordings/nothing", "not-found", 4404),
        ("/elsewhere", "not-found", 4404),
    ],
)
def test_an_error_comes_after_the_handshake(server, path, code, close):
    with server.connect(path) as client:
        (error,) = map(decoded, messages(client))
    assert (error["type"], error["code"], client.close_code) == ("error", code, close)
    assert 10 < len(error["message"]) < 200


def test_a_file_that_is_no_recording_is_damaged(serve, tmp_path):
    (tmp_path / "notes.hanoi").write_text("A>>C")
    (error,) = serve().events("/recordings/notes")
    assert error["code"] == "damaged"
    assert str(tmp_path) not in error["message"]


def test_pace_never_changes_a_recording(server):
    fast = server.events("/recordings/sample-3-disks?speed=100")
    assert fast == server.events("/recordings/sample-3-disks?rate=0")
    assert moves_in(fast) == expected_moves(Puzzle.tower(3), delay=0.5)


def test_a_recording_is_followed_while_its_writer_lives(serve, tmp_path):
    server, path = serve(), tmp_path / "growing.hanoi"
    with started(
        "record", f"{server.url}/solve?disks=20&rate=100", "-o", path
    ) as recorder:
        wait_for(lambda: path.exists() and path.stat().st_size > 300)
        with server.connect("/recordings/growing?rate=0") as client:
            assert next_event(client)["total"] is None
            events = [next_event(client) for _ in range(150)]
            recorder.kill()
            events += map(decoded, messages(client))
    last = json.loads(output("info", path, "--json"))["last_step"]
    assert steps_in(events) == list(range(1, last + 1))
    assert events[-1] == {"type": "end", "step": last, "reason": "unfinished"}


def test_fps_skips_but_changes_nothing_and_ends_on_the_last_move(server):
    moves = moves_in(server.events("/solve?disks=40&rate=1000000&fps=20&limit=500000"))
    assert len(moves) <= 12
    assert moves[-1]["step"] == 500_000
    assert all(a["step"] < b["step"] for a, b in pairwise(moves))
    assert all(
        [m] == expected_moves(Puzzle.tower(40), m["step"] - 1, 1, 1e-6) for m in moves
    )


def test_what_a_subscriber_sends_is_ignored(server):
    with server.connect("/solve?disks=3&rate=50") as client:
        for _ in range(100):
            client.send("hello?")
        assert len(list(messages(client))) == 9
    assert client.close_code == 1000
