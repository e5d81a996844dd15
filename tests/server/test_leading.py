"""Taking a class back, and what the presenter's page asks of the server."""

import json
from urllib.parse import quote

import pytest
import segno

from hanoi_stream import Puzzle
from tests.puzzles import expected_moves
from tests.support import (
    SAMPLES,
    TOKEN,
    decoded,
    messages,
    next_event,
    output,
    replayed,
    steps_in,
    wait_for,
    written,
)


def test_a_rewind_is_a_focus_and_the_recording_stays_whole(serve, tmp_path):
    server = serve("--disks", 4, "--rate", 50, "--paused", "--record")
    with server.connect("/") as client:
        assert "focus" not in next_event(client, "clock")
        ok = server.control("seek", step=10)
        assert (ok["step"], ok["focus"]) == (10, None)
        assert [next_event(client, "move")["step"] for _ in range(10)][-1] == 10
        ok = server.control("seek", step=5)
        assert (ok["step"], ok["focus"], ok["paused"]) == (10, 5, True)
        assert next_event(client)["focus"] == 5
        server.control("resume")
        clock, *rest = map(decoded, messages(client))
    assert (clock["step"], clock["paused"]) == (10, False)
    assert [event["type"] for event in rest] == ["move"] * 5 + ["end"]
    assert rest[0]["delay"] > 6 / 50
    (path,) = tmp_path.glob("*.hanoi")
    wait_for(lambda: written(path)[1])
    assert steps_in(replayed(path)) == list(range(1, 16))
    assert len(replayed(path)) == 17


def test_a_finished_session_tells_its_focus(serve):
    server = serve("--disks", 2, "--rate", 1000)
    server.events("/")
    server.control("back")
    hello, clock, end = server.events("/")
    assert (hello["step"], clock["focus"], end["reason"]) == (3, 2, "solved")
    server.control("step")
    assert [event["type"] for event in server.events("/")] == ["hello", "end"]


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_a_running_focus_outlasts_a_restart_and_moves_no_clock(serve, how):
    server = serve("--disks", 20, "--rate", 0.01, "--paused")
    for kind, fields in (
        ("seek", {"step": 900}),
        ("seek", {"step": 0}),
        ("resume", {}),
    ):
        server.control(kind, **fields)
    getattr(server, how)()
    state = serve("--resume").sessions()["main"]
    assert (state["step"], state["paused"]) == (900, False)
    assert 0 <= state["focus"] < 10


def test_the_list_shows_each_sessions_pegs(serve):
    server = serve("--disks", 3, "--paused")
    server.control("seek", step=4)
    assert (
        server.sessions()["main"]["pegs"] == expected_moves(Puzzle.tower(3))[3]["after"]
    )


def test_the_qr_code_holds_the_view_token_and_never_the_control_token(serve):
    server = serve("--view-token", "a b")
    page = "http://school.example/?stream=live/main"
    asked = f"/api/qr?link={quote(f'{page}&token={TOKEN}#token={TOKEN}')}"
    assert server.get(asked).status == 401
    code = json.loads(server.get(f"{asked}&token={TOKEN}").text)
    assert code["link"] == f"{page}&token=a+b"
    modules = [bytearray(map(int, row)) for row in code["rows"]]
    assert modules == list(segno.make_qr(code["link"]).matrix)
    for link in ("", "javascript:1", "http://[", page + "x" * 1000):
        assert server.get(f"/api/qr?token={TOKEN}&link={link}").status == 400


def test_a_wrong_view_token_is_not_called_a_missing_one(serve):
    server = serve("--view-token", "right")
    assert "wrong" in server.events("/?token=guess")[0]["message"]
    assert "needs" in server.events("/")[0]["message"]


def test_damage_is_listed_and_no_seek_ends_in_solved(serve, tmp_path):
    output("record", "--disks", 14, "-o", tmp_path / "hurt.hanoi")
    data = bytearray((tmp_path / "hurt.hanoi").read_bytes())
    data[len(data) // 3] ^= 1
    (tmp_path / "hurt.hanoi").write_bytes(data)
    sample = (SAMPLES / "sample-3-disks.hanoi").read_bytes()
    (tmp_path / "later.hanoi").write_bytes(sample[:14] + b"\2" + sample[15:])
    server = serve()
    listed = json.loads(server.get("/api/streams").text)["recordings"]
    assert [entry["status"] for entry in listed] == ["damaged", "newer"]
    _, move, error = server.events("/recordings/hurt?since=16382")
    assert (move["step"], error["code"]) == (16383, "damaged")
    assert "after step 4096" in error["message"]


def test_an_illegal_move_is_announced_and_ends_with_its_attempt(serve, tmp_path):
    (tmp_path / "mine").write_text("disk 1 from A to C\ndisk 2 from A to C\n")
    output("record", tmp_path / "mine", "--disks", 3, "-o", tmp_path / "mine.hanoi")
    server = serve(tmp_path / "mine", "--disks", 3, "--rate", 1000)
    for path in ("/?since=0", "/recordings/mine"):
        hello, *_, end = server.events(path)
        assert hello["first_illegal"] == {"step": 2, "reason": end["message"]}
        better = {"disk": 2, "from": "A", "to": "B"}
        assert end["attempt"] == {"from": "A", "to": "C", "disk": 2, "better": better}
