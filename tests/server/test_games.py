"""Games on /control, by the protocol alone."""

import json
import shutil
from contextlib import ExitStack

import msgpack
import pytest

from hanoi_stream import Puzzle
from hanoi_stream.live.games.journal import GUEST_MOVES
from tests.games import KEY, flood, games_of, routes_in, shuttle
from tests.puzzles import expected_moves
from tests.support import (
    ROOT,
    TOKEN,
    decoded,
    free_disk,
    messages,
    moves_in,
    next_event,
    output,
    refusal,
    replayed,
    run,
    small_disk,
    steps_in,
    wait_for,
    written,
)


def test_a_game_is_watched_live_and_is_a_recording(serve, hand, tmp_path):
    server = serve()
    player = hand(server)
    made = player.create(disks=2)
    assert made.items() >= {"game": True, "key": KEY, "step": 0, "remaining": 3}.items()
    with server.connect("/live/team") as viewer:
        hello = next_event(viewer)
        assert (hello["game"], hello["live"], hello["total"]) == (True, True, None)
        assert player.move("AC")["remaining"] == 3
        first = next_event(viewer)
        assert first["better"] == {"disk": 1, "from": "A", "to": "B"}
        assert player.ask("undo")["pegs"] == hello["pegs"]
        assert [player.move(r)["remaining"] for r in ("AB", "AC", "BC")] == [2, 1, 0]
        assert games_of(server)["team"]["ended"] is None
        assert player.ask("end", step=5)["ended"] == "solved"
        *moves, end = first, *map(decoded, messages(viewer))
    assert routes_in(moves) == ["AC", "CA undo", "AB", "AC", "BC"]
    assert end == {"type": "end", "step": 5, "reason": "solved"}

    later, *same, _ = server.events("/live/team?since=0")
    assert (later["total"], later["first_wasteful"]["step"], same) == (5, 1, moves)
    (path,) = tmp_path.glob("team-*.hanoi")
    recorded, *same, _ = replayed(path)
    assert (recorded["first_wasteful"], same) == (later["first_wasteful"], moves)
    listed = games_of(server)["team"]
    assert listed["seconds"] == pytest.approx(sum(move["delay"] for move in moves))
    assert (listed["optimal_moves"], list(server.sessions())) == (3, ["main"])
    assert json.loads(server.get("/api/streams?only=games").text).keys() == {"games"}


def test_a_game_takes_the_usual_parameters(serve, hand):
    server = serve()
    player = hand(server)
    player.create(disks=7)
    solve = expected_moves(Puzzle.tower(7))
    assert flood(server, "team", [m["from"] + m["to"] for m in solve]) == ["ok"] * 127
    player.ask("end")
    events = server.events("/live/team?since=3&limit=9&encoding=json&stack=1")
    assert [move["after"] for move in moves_in(events)] == [
        move["after"] for move in solve[3:12]
    ]
    assert (events[-2]["stack"][0]["disks"], events[-1]["reason"]) == (7, "limit")
    assert steps_in(server.events("/live/team?since=0&fps=1"))[-1] == 127
    with server.connect("/live/team?since=0&batch=1000") as viewer:
        assert len(list(messages(viewer))) < 40
    assert [event["type"] for event in server.events("/live/team")] == ["hello", "end"]
    assert server.events("/live/team?since=128")[0]["code"] == "bad-request"
    assert server.events("/live/team?id=other")[0]["code"] == "replaced"


def test_refusals_carry_the_position_and_keep_their_order(serve, hand):
    player = hand(serve())
    player.create(disks=3)
    for step, route in (
        (1, "AC"),
        (2, "AC"),
        (2, "AD"),
        (1, "AC"),
        (1, "AB"),
        (2, "AB"),
    ):
        player.send("move", step=step, **{"from": route[0], "to": route[1]})
    player.socket.send(msgpack.packb({"type": "undo", "session": "team", "token": KEY}))
    ok, illegal, bad, retry, conflict, second = (player.receive() for _ in range(6))
    assert illegal["message"] == "disk 2 cannot go on the smaller disk 1 on peg C"
    assert [e["code"] for e in (illegal, bad, conflict)] == [
        "illegal",
        "bad-request",
        "conflict",
    ]
    for reply in (illegal, retry, conflict):
        assert (reply["step"], reply["pegs"]) == (1, ok["pegs"])
    assert (second["step"], second["illegal_moves"]) == (2, 1)
    assert msgpack.unpackb(player.socket.recv())["step"] == 3


def test_a_strict_game_ends_at_its_first_illegal_move(serve, hand):
    server = serve()
    player = hand(server)
    player.create(disks=3, strict=True)
    player.move("AC")
    for _ in range(2):
        assert player.move("AC", step=2, disk=2)["code"] == "illegal"
    assert player.move("AB")["code"] == "conflict"
    for _ in range(2):
        hello, end = server.events("/live/team")
        assert (hello["first_illegal"]["step"], end["reason"]) == (2, "illegal")
        better = {"disk": 2, "from": "A", "to": "B"}
        assert end["attempt"] == {"from": "A", "to": "C", "disk": 2, "better": better}
        assert games_of(server)["team"]["illegal_moves"] == 1
        server.kill()
        server = serve()
    assert hand(server).move("AC", step=2)["code"] == "illegal"


def test_games_and_sessions_share_names_but_not_requests(serve, hand):
    server = serve()
    player = hand(server)
    for fields in ({"rate": 1}, {"since": 0}, {"paused": False}, {"key": "short"}):
        assert player.create(disks=3, **fields)["code"] == "bad-request"
    assert player.create(disks=3, session="main")["code"] == "exists"
    made = player.create(disks=3)
    player.move("AC")
    again = player.create(disks=3)
    assert (again["id"], again["step"]) == (made["id"], 1)
    for fields in (
        {"disks": 4},
        {"disks": 3, "key": KEY * 2},
        {"disks": 3, "key": None},
    ):
        assert player.create(**fields)["code"] == "exists"
    assert server.control("create", "team", disks=3)["code"] == "exists"
    for kind in ("pause", "resume", "step", "rate", "seek", "back"):
        assert server.control(kind, "team", rate=1, step=0)["code"] == "bad-request"
    for kind in ("move", "undo", "end"):
        reply = server.control(kind, "main", **{"from": "A", "to": "B"})
        assert reply["code"] == "bad-request"
    server.stop()
    done = run("serve", "--name", "team", "--dir", server.folder, "--port", 0)
    assert "somebody's game" in refusal(done, 2)


def test_a_key_plays_and_watches_its_own_game_and_nothing_else(serve, hand, tmp_path):
    server = serve("--view-token", "viewer", "--players", 5)
    player = hand(server)
    assert player.create(disks=3, token=None)["code"] == "unauthorized"
    key = player.create(disks=3, token="viewer", key=None)["key"]
    player.create(disks=3, session="other")
    assert player.move("AC", token=key)["type"] == "ok"
    assert player.ask("undo", token=TOKEN)["type"] == "ok"
    assert server.events(f"/live/team?token={key}&limit=0")[0]["type"] == "hello"
    with ExitStack() as stack:  # together, since each wrong token costs a pause
        strangers = [hand(server) for _ in range(6)]
        strangers[0].send("end", token="viewer")
        strangers[1].send("delete", token=key)
        strangers[2].send("end", session="other", token=key)
        strangers[3].send("pause", session="main", token=key)
        strangers[4].send("end", session="nobody", token=key)
        strangers[5].send("create", session="new", game=True, disks=1, token=key)
        viewers = [
            stack.enter_context(server.connect(f"{path}?disks=1&token={key}"))
            for path in ("/live/other", "/live/main", "/solve")
        ]
        replies = [s.receive() for s in strangers] + list(map(next_event, viewers))
    assert {reply["code"] for reply in replies} == {"unauthorized"}
    assert server.get(f"/api/streams?token={key}").status == 401
    server.stop()
    told = server.log.encode() + str(replayed(*tmp_path.glob("team-*"))).encode()
    told += b"".join(path.read_bytes() for path in tmp_path.glob(".sessions/*"))
    server = serve("--view-token", "viewer")
    told += server.get("/api/streams?token=viewer").text.encode()
    assert key.encode() not in told
    assert hand(server).move("AB", token=key)["step"] == 3


def test_guests_are_counted_until_they_are_deleted(serve, hand, tmp_path):
    closed = serve()
    assert hand(closed).create(disks=1, token=None)["code"] == "unauthorized"
    closed.stop()
    server = serve("--players", 2)
    guests = [hand(server, f"guest {number}") for number in range(5)]
    for guest in guests:
        guest.send("create", game=True, disks=1, key=KEY, token=None)
    codes = [guest.receive().get("code") for guest in guests]
    assert (codes.count(None), codes.count("unavailable")) == (2, 3)
    lucky = guests[codes.index(None)]
    lucky.ask("end")
    assert lucky.create(disks=1, token=None)["type"] == "ok"
    assert hand(server, "own").create(disks=1)["type"] == "ok"
    server.control("delete")
    assert lucky.create(disks=1, token=None, session="main")["code"] == "exists"
    server.kill()
    server = serve("--players", 2)
    late = hand(server, "late")
    assert late.create(disks=1, token=None)["code"] == "unavailable"
    assert "own: playing, 0 moves" in output("session", "list", "--dir", tmp_path)
    assert output("session", "delete", "--games", "--dir", tmp_path).count("\n") == 3
    assert late.create(disks=1, token=None)["type"] == "ok"
    assert list(server.sessions()) == ["main"]


@pytest.mark.posix
@pytest.mark.slow
def test_a_guest_s_game_is_full_at_its_limit(serve, hand):
    server = serve("--players", 1)
    player = hand(server)
    player.create(disks=3, token=None)
    codes = flood(server, "team", shuttle(GUEST_MOVES + 1))
    assert codes == ["ok"] * GUEST_MOVES + ["conflict"]
    assert player.ask("undo")["code"] == "conflict"
    assert player.ask("end")["ended"] == "stopped"


def test_players_take_the_places_of_clients_and_presenters_do_not(serve, hand):
    server = serve("--players", 5, "--max-clients", 1)
    first, second = hand(server, "first"), hand(server, "second")
    assert first.create(disks=1, token=None)["type"] == "ok"
    assert second.create(disks=1, token=None)["code"] == "unavailable"
    assert server.events("/")[0]["code"] == "unavailable"
    assert second.create(disks=1)["type"] == "ok"
    first.socket.close()
    wait_for(lambda: second.move("AC")["type"] == "ok")


def test_deleting_a_game_ends_it_and_leaves_its_recording(serve, hand, tmp_path):
    server = serve("--record")
    player = hand(server)
    player.create(disks=3)
    with server.connect("/live/team") as viewer:
        next_event(viewer)
        player.move("AC")
        player.move("AC")
        assert server.control("delete", "team")["type"] == "ok"
        move, end = map(decoded, messages(viewer))
    assert (move["step"], end["reason"]) == (1, "stopped")
    assert player.move("AB")["code"] == "not-found"
    assert written(*tmp_path.glob("team-*")) == (1, True)
    assert not list(tmp_path.glob(".sessions/*.illegal"))


def test_a_game_comes_back_with_all_that_it_knew(serve, hand):
    server = serve()
    player = hand(server)
    player.create(disks=4)
    for route in ("AB", "AC", "BA", "BA"):
        player.move(route)
    player.ask("undo")
    before = games_of(server), server.events("/live/team?since=0&limit=4")
    server.kill()
    server = serve()
    assert (games_of(server), server.events("/live/team?since=0&limit=4")) == before
    player = hand(server)
    assert [player.ask("undo").get("step") for _ in range(3)] == [5, 6, None]
    moves = server.events("/live/team?since=4&limit=2")
    assert routes_in(moves) == ["CA undo", "BA undo"]
    assert moves[1]["delay"] > 0


def test_a_game_of_stored_format_2_comes_back(serve, hand, tmp_path):
    shutil.copytree(ROOT / "tests/live/game-format-2", tmp_path, dirs_exist_ok=True)
    (tmp_path / "sessions").rename(tmp_path / ".sessions")
    server = serve()
    assert hand(server).ask("undo")["illegal_moves"] == 1
    moves = server.events("/live/team?since=0&limit=4")
    assert routes_in(moves) == ["AB", "AC", "CA undo", "BA undo"]


def test_a_damaged_game_harms_no_other(serve, hand, tmp_path):
    server = serve()
    for name in ("torn", "flipped", "missing"):
        player = hand(server, name)
        player.create(disks=3)
        for route in ("AC", "AB", "CB"):
            player.move(route)
    server.kill()
    torn, flipped, missing = (
        next(tmp_path.glob(f"{name}-*")) for name in ("torn", "flipped", "missing")
    )
    torn.write_bytes(torn.read_bytes()[:-9])
    data = bytearray(flipped.read_bytes())
    data[-200] ^= 1
    flipped.write_bytes(data)
    missing.unlink()
    server = serve()
    assert hand(server, "torn").move("CB", step=3)["step"] == 3
    for name in ("flipped", "missing"):
        (error,) = server.events(f"/live/{name}")
        assert error["code"] == hand(server, name).move("AC")["code"] == "damaged"
        assert str(tmp_path) not in error["message"]
        assert games_of(server)[name]["pegs"] is None
        assert server.control("delete", name)["type"] == "ok"
    assert flipped.read_bytes() == data


@pytest.mark.posix
def test_a_recording_that_is_deleted_meanwhile_is_written_again(serve, hand, tmp_path):
    server = serve()
    player = hand(server)
    player.create(disks=3)
    flood(server, "team", shuttle(3000))
    (path,) = tmp_path.glob("team-*")
    path.unlink()
    assert player.ask("undo")["step"] == 3001
    shutil.copy(path, tmp_path / "copy")
    path.write_bytes(b"")
    assert player.ask("end")["type"] == "ok"
    assert moves_in(replayed(path)) == moves_in(replayed(tmp_path / "copy"))
    assert written(path) == (3001, True)


@pytest.mark.posix
@pytest.mark.slow
def test_on_a_full_disk_a_game_waits_for_room(serve, hand, tmp_path):
    server = serve(preexec_fn=small_disk)
    player = hand(server)
    player.create(disks=3)
    routes = shuttle(10**4)
    with server.connect("/live/team", max_queue=None) as viewer:
        next_event(viewer)
        step = 0
        while (reply := player.move(routes[step], step=step + 1))["type"] == "ok":
            step += 1
        assert reply["code"] == player.ask("undo")["code"] == "unavailable"
        assert "File too large" in reply["message"]
        assert str(tmp_path) not in reply["message"]
        assert games_of(server)["team"]["step"] == step
        free_disk(server.process)
        assert player.ask("undo")["step"] == step + 1
        player.ask("end")
        seen = moves_in(map(decoded, messages(viewer)))
    assert routes_in(seen) == [*routes[:step], f"{routes[step]} undo"]
    assert moves_in(replayed(*tmp_path.glob("team-*"))) == seen
