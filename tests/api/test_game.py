"""`Game`, local and on a server."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import astuple
from random import Random

import pytest

from hanoi_stream import (
    BadRequest,
    Conflict,
    Exists,
    Game,
    IllegalMove,
    NotFound,
    Puzzle,
    Replaced,
    Unauthorized,
    read,
    record,
    solve,
)
from tests.games import KEY, games_of, routes_in
from tests.network import cutting_proxy
from tests.support import PATIENCE, TOKEN, execute, free_port, steps_in, wait_for


@pytest.fixture(params=["local", "published"])
def new_game(request, serve):
    where = {}
    if request.param == "published":
        where = {"name": "agent 7", "server": serve().url, "token": TOKEN}
    return lambda disks, **options: Game(Puzzle.tower(disks), **where, **options)


async def test_a_game_is_played_and_read_while_a_loop_runs(new_game, tmp_path):
    with new_game(2) as game:
        with pytest.raises(BadRequest):
            game.undo()
        move = game.move("A", "C")
        assert (move.step, move.disk, move.better) == (1, 1, (1, "A", "B"))
        with pytest.raises(IllegalMove, match="smaller disk 1"):
            game.move("A", "C")
        with pytest.raises(BadRequest, match="target must be A, B or C"):
            game.move("A", 2)
        early = read(game)
        assert game.undo().undo
        assert (game.pegs, game.step, game.remaining) == (move.before, 2, 3)
        while not game.solved:
            game.move(*game.hint()[1:])
        assert game.hint() is None
    assert (list(early), early.end.reason, early.hello.game) == (
        [move],
        "stopped",
        True,
    )
    with pytest.raises(Conflict):
        game.move("C", "A")
    assert (await record(game, tmp_path / "g.hanoi")).reason == "solved"
    assert list(read(tmp_path / "g.hanoi")) == list(read(game))
    assert asyncio.get_running_loop()


def test_each_returned_move_is_the_one_that_is_read_later():
    game, choices, returned = Game(Puzzle.tower(5)), Random(1), []
    while len(returned) < 1500:
        with suppress(IllegalMove, BadRequest):
            route = game.hint() or (0, "C", "A")
            route = choices.choice([route[1:]] * 8 + [choices.sample("ABC", 2), None])
            move = game.move(*route) if route else game.undo()
            returned.append(astuple(move))
            assert game.remaining == sum(1 for _ in solve(Puzzle(move.after, "C")))
            move.after["A"].append(99)
    assert returned == list(map(astuple, read(game)))


def test_a_strict_game_ends_at_an_illegal_move(new_game):
    with new_game(2, strict=True) as game:
        with pytest.raises(IllegalMove):
            game.move("B", "C")
        with pytest.raises(Conflict):
            game.move("A", "B")
    moves = read(game)
    assert (list(moves), moves.end.attempt.better) == ([], (1, "A", "B"))


def test_a_game_outlasts_restarts_and_lost_answers(serve):
    port, puzzle = free_port(), Puzzle.tower(6)
    server = serve(port=port)
    with (
        cutting_proxy(port, lambda: 2500) as (url, cuts),
        Game(puzzle, name="agent", server=url, token=TOKEN) as game,
        ThreadPoolExecutor() as pool,
    ):
        for move in solve(puzzle):
            if move.step == 30:
                server.kill()
                restarted = pool.submit(serve, port=port)
            assert game.move(move.source, move.target).after == move.after
    events = restarted.result(PATIENCE).events("/live/agent?since=0")
    assert (steps_in(events), events[-1]["reason"]) == (list(range(1, 64)), "solved")
    assert len(cuts) > 3


def test_a_key_goes_on_in_its_game_and_sees_what_others_did(serve, hand):
    server = serve("--view-token", "viewer", "--players", 1)
    other = hand(server)
    other.create(disks=3)
    other.move("AC")
    options = {"name": "team", "server": server.url, "token": "viewer"}
    with pytest.raises(Exists):
        Game(Puzzle.tower(3), **options)
    with pytest.raises(Unauthorized):
        Game(Puzzle.tower(3), name="team", server=server.url, key=KEY)
    with Game(Puzzle.tower(3), **options, key=KEY) as game:
        assert game.pegs["C"] == [1]
        other.move("AB")
        with pytest.raises(Conflict):
            game.move("C", "B")
        assert (game.step, game.undo().disk) == (2, 2)
    events = server.events("/live/team?since=0&token=viewer")
    assert routes_in(events) == ["AC", "AB", "BA undo"]


def test_a_key_that_is_used_again_mixes_up_no_games(serve):
    server = serve()
    options = {"name": "a", "server": server.url, "token": TOKEN, "key": KEY}
    with pytest.raises(Replaced), Game(Puzzle.tower(3), **options) as old:
        server.control("delete", "a")
        new = Game(Puzzle.tower(3), **options, strict=True)
        old.move("A", "B")
    assert games_of(server)["a"].items() >= {"step": 0, "ended": None}.items()
    with new, Game(Puzzle.tower(3), **options) as again:
        with pytest.raises(IllegalMove):
            again.move("B", "C")
        with pytest.raises(Conflict):
            new.move("A", "B")
    for game in (new, again):
        moves = read(game)
        assert (list(moves), moves.end.reason) == ([], "illegal")


def test_a_failure_ends_the_game_and_is_not_hidden(serve):
    server = serve()
    options = {"server": server.url, "token": TOKEN}
    with pytest.raises(ZeroDivisionError), Game(Puzzle.tower(3), name="a", **options):
        raise ZeroDivisionError
    assert games_of(server)["a"]["ended"] == "stopped"
    with pytest.raises(NotFound), Game(Puzzle.tower(3), name="b", **options) as game:
        server.control("delete", "b")
        game.move("A", "B")
    with pytest.raises(ZeroDivisionError), Game(Puzzle.tower(3), name="c", **options):
        server.kill()
        raise ZeroDivisionError


def test_a_program_that_never_ends_its_game_still_exits(serve, tmp_path):
    server = serve(folder=tmp_path / "recordings")
    wait_for((server.folder / ".sessions/server").exists)
    code = "from hanoi_stream import *; g = Game(Puzzle.tower(1), 'a'); g.move(*'AC')"
    done = execute(sys.executable, "-W", "error", "-c", code, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert games_of(server)["a"]["remaining"] == 0


@pytest.mark.parametrize(
    "arguments",
    [
        {"puzzle": 3},
        {"server": "ws://127.0.0.1:1"},
        {"name": "a", "key": "k"},
        {"name": "a", "server": 1},
        {"name": "\ud800"},
    ],
)
def test_wrong_arguments_are_named(arguments):
    with pytest.raises(BadRequest):
        Game(**{"puzzle": Puzzle.tower(3), **arguments})
