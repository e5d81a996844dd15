import subprocess

import pytest

from hanoi_stream import Game, Puzzle
from tests.games import games_of, routes_in
from tests.puzzles import expected_moves
from tests.support import (
    PATIENCE,
    SAMPLES,
    TOKEN,
    moves_in,
    next_event,
    output,
    refusal,
    run,
    started,
    wait_for,
)


@pytest.fixture
def publish(serve, tmp_path):
    def publish(*args, **options):
        return run("publish", *args, "--dir", tmp_path, **options)

    publish.server = serve()
    return publish


def test_a_program_is_watched_as_it_prints(serve, tmp_path):
    server = serve()
    args = "publish", "-", "--disks", 2, "--name", "team-1", "--dir", tmp_path
    with started(*args, stdin=subprocess.PIPE) as publisher:
        wait_for(lambda: games_of(server))
        with server.connect("/live/team-1") as viewer:
            for route in ("A to B", "A to C", "B to C"):
                print(f"Move a disk from {route}", file=publisher.stdin, flush=True)
                assert next_event(viewer, "move")["to"] == route[-1]
            report, notes = publisher.communicate(timeout=PATIENCE)
            assert next_event(viewer)["reason"] == "solved"
    assert (publisher.returncode, report.split("\n")[0]) == (0, "team-1: optimal")
    assert f"{server.http}/?stream=live/team-1" in notes


def test_it_exits_as_check_does_and_always_ends_the_game(publish):
    lists = {
        "stopped": ("A->C\n", 1),
        "illegal": ("Move disk 1 from A to C\nMove disk 9 from A to B\n", 1),
        "unreadable": ("A->C\nA->B\nC->B\nA->D\n", 2),
    }
    for name, (text, code) in lists.items():
        done = publish("-", "--disks", 3, "--name", name, input=text)
        assert done.returncode == code, done.stderr
        assert ("keeps its name" in done.stderr) == (name == "unreadable")
    ends = {name: game["ended"] for name, game in games_of(publish.server).items()}
    assert ends == {"stopped": "stopped", "illegal": "illegal", "unreadable": "stopped"}
    assert publish.server.events("/live/illegal")[-1]["attempt"]["disk"] == 9


def test_a_mistake_makes_no_game(publish):
    assert "needs the puzzle" in refusal(publish("-", "--name", "a", input=""), 2)
    assert "cannot read" in refusal(publish("nothing.txt", "--name", "a"), 2)
    assert "exists" in refusal(publish("--disks", 1, "--name", "main"), 1)
    done = publish("--disks", 1, "--name", "a", "--token", "wrong")
    assert "takes no players" in refusal(done, 1)
    assert not games_of(publish.server)


def test_any_source_is_published(publish, tmp_path):
    server = publish.server
    assert publish("--disks", 11, "--name", "solve").returncode == 0
    moves = moves_in(server.events("/live/solve?since=0"))
    assert [move | {"delay": 0.0} for move in moves] == expected_moves(Puzzle.tower(11))
    late = SAMPLES / "sample-last-of-64.hanoi"
    assert "optimal" in publish(late, "--name", "late").stdout

    with Game(Puzzle.tower(2), name="hand", server=server.url, token=TOKEN) as game:
        game.move("A", "C"), game.move("A", "B"), game.undo(), game.undo()
    publish(f"{server.url}/live/hand", "--name", "copy", "--since", 1)
    assert routes_in(server.events("/live/copy?since=0")) == ["AB", "BA undo", "CA"]
    assert "copy: stopped, 3 moves" in output("session", "list", "--dir", tmp_path)
