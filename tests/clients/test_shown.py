"""`shown` in JavaScript and in C#: what the class sees, wherever the presenter goes."""

import pytest

from hanoi_stream import Puzzle, solve
from hanoi_stream.puzzle.position import format_position
from tests.clients.programs import ProcessRun
from tests.players.games import play, start_games
from tests.support import LAST, tool, wait_for


class Viewer:
    def __init__(self, run):
        self.run, self._lines = run, []

    def sees(self, *lines):
        """Waits for these lines, and allows no others."""
        self._lines += lines
        wait_for(lambda: self.run.output.count("\n") >= len(self._lines))
        assert self.run.output.splitlines() == self._lines


@pytest.fixture(params=["node", pytest.param("csharp", marks=pytest.mark.slow)])
def follow(request, cleanup):
    if request.param == "node":
        command = [tool("node"), request.getfixturevalue("javascript") / "show.mjs"]
    else:
        command = request.getfixturevalue("dotnet")("Show")
    return lambda url: Viewer(ProcessRun(cleanup, [*command, url]))


def moved(step, disks=3):
    move = next(solve(Puzzle.tower(disks), since=step - 1))
    return f"{step} {format_position(move.after)} {move.source}{move.target}"


def jumped(step, disks=3):
    if step == 0:
        return f"0 {','.join(map(str, range(disks, 0, -1)))}// -"
    return f"{moved(step, disks)[:-2]}-"


def test_it_follows_the_presenter_back_and_on_and_after_the_end(serve, follow):
    server = serve("--disks", 3, "--paused", "--rate", 50)
    viewer = follow(server.url)
    viewer.sees(jumped(0))
    for command, fields, lines in [
        ("seek", {"step": 4}, map(moved, range(1, 5))),
        ("back", {}, [jumped(3)]),
        ("seek", {"step": 1}, [jumped(1)]),
        ("step", {}, [moved(2)]),
        ("seek", {"step": 4}, [jumped(4)]),
        ("seek", {"step": 0}, [jumped(0)]),
        ("resume", {}, map(moved, range(1, 8))),
        ("back", {}, [jumped(6)]),
        ("step", {}, [moved(7)]),
        ("seek", {"step": 2}, [jumped(2)]),
        ("resume", {}, map(moved, range(3, 8))),
        ("create", {"disks": 2, "paused": True, "replace": True}, [jumped(0, 2)]),
        ("delete", {}, ["not-found"]),
    ]:
        assert server.control(command, **fields)["type"] == "ok"
        viewer.sees(*lines)


def test_a_latecomer_sees_the_focus_first_even_at_the_last_of_64_disks(serve, follow):
    server = serve("--view-token", "a&b")
    server.control("create", "long", disks=64, since=LAST - 3, paused=True)
    server.control("seek", "long", step=LAST)
    server.control("back", "long")
    viewer = follow(f"{server.url}/live/long?token=a%26b")
    viewer.sees(jumped(LAST - 1, 64))
    server.control("step", "long")
    viewer.sees(moved(LAST, 64))


def test_a_solve_and_a_game_end(serve, follow):
    server = serve()
    solving = follow(f"{server.url}/solve?disks=2")
    solving.sees(jumped(0, 2), *(moved(step, 2) for step in (1, 2, 3)))
    start_games(server, "ada", disks=2)
    playing = follow(f"{server.url}/live/ada")
    playing.sees(jumped(0, 2))
    play(server, "ada", "AB", "undo", "end")
    playing.sees(moved(1, 2), "2 2,1// BA")
    assert (solving.run.outcome()[0], playing.run.outcome()[0]) == (0, 0)
