"""HanoiTower, run against a stand-in for UnityEngine. See unity/Scene/Program.cs."""

import json
import subprocess
from itertools import pairwise

import pytest

from hanoi_stream import Puzzle
from tests.network import scripted_server
from tests.puzzles import expected_moves
from tests.support import process, wait_for

pytestmark = pytest.mark.slow

FRAMES_A_MOVE = 6


class Scene:
    def __init__(self, child):
        self.child = child

    def do(self, *commands):
        """Returns the moves that began, the frames, and the last reading of memory."""
        result = {"moves": [], "frames": []}
        for command in commands:
            print(command, file=self.child.stdin, flush=True)
            answer = json.loads(self.child.stdout.readline())
            result["moves"] += answer["moves"]
            result["frames"] += answer["frames"]
            result["memory"] = answer["memory"]
        return result

    def places(self):
        return self.do("frames 1")["frames"][0]


@pytest.fixture
def scene(dotnet, cleanup):
    def start(url, disks):
        command = [*dotnet("Scene"), url, disks]
        return Scene(cleanup.enter_context(process(command, stdin=subprocess.PIPE)))

    return start


def indexed(disks, limit=None):
    return [
        f"[{disks - move['disk']}] {move['from']}->{move['to']}"
        for move in expected_moves(Puzzle.tower(disks), limit=limit)
    ]


def places_in(pegs):
    """Where the scene puts each disk, the largest first."""
    places = {}
    for index, peg in enumerate("ABC"):
        for level, disk in enumerate(pegs[peg]):
            places[disk] = [10 * index, level]
    return [places[disk] for disk in sorted(places, reverse=True)]


def places_at(disks, step):
    (move,) = expected_moves(Puzzle.tower(disks), since=step, limit=1)
    return places_in(move["before"])


@pytest.mark.parametrize(("disks", "count"), [(1, 1), (3, 7), (64, 40)])
def test_each_move_is_flown_however_many_wait(scene, server, disks, count):
    tower = scene(f"{server.url}/solve?disks={disks}", disks)
    seen = tower.do("OnEnable", f"moves {count}", "Pause", "frames 20")
    assert seen["moves"] == indexed(disks, count)

    # Frames in which nothing changes are those spent waiting for the network.
    changes = [now for before, now in pairwise(seen["frames"]) if now != before]
    flights = changes[-count * FRAMES_A_MOVE :]
    for number, move in enumerate(expected_moves(Puzzle.tower(disks), limit=count)):
        flight = flights[number * FRAMES_A_MOVE :][:FRAMES_A_MOVE]
        index = disks - move["disk"]
        over = places_in(move["before"])
        target = places_in(move["after"])
        over[index] = [(over[index][0] + target[index][0]) / 2, disks + 1]
        assert flight[FRAMES_A_MOVE // 2 - 1] == over
        assert flight[-1] == target


def test_pause_step_and_play(scene, server):
    tower = scene(f"{server.url}/solve?disks=3", 3)
    moves = indexed(3)
    tower.do("Pause", "OnEnable")
    wait_for(lambda: tower.places() == places_at(3, 0))

    assert tower.do("Step", "moves 1", "frames 50")["moves"] == moves[:1]
    assert tower.places() == places_at(3, 1)
    assert tower.do("Step", "Step", "moves 2", "frames 50")["moves"] == moves[1:3]
    assert tower.places() == places_at(3, 3)

    # A disk that is in the air at a pause still lands.
    assert tower.do("Play", "moves 2", "Pause", "frames 50")["moves"] == moves[3:5]
    assert tower.places() == places_at(3, 5)


def test_a_long_pause_takes_little_memory_and_loses_no_move(scene, serve):
    server = serve("--stall-timeout", 1)
    tower = scene(f"{server.url}/solve?disks=64", 64)
    tower.do("Pause", "OnEnable")
    # The server drops only a subscriber that has stopped reading.
    wait_for(lambda: server.metric("hanoi_stream_stalls_dropped_total"))
    assert tower.do("frames 1")["memory"] < 5 * 2**20

    # This is more than the sockets' buffers held, so the stream has to be resumed.
    count = 50_000
    assert len(tower.do("Play", f"rush {count}", "Pause")["moves"]) == count
    assert tower.places() == places_at(64, count)


def test_skipped_steps_leave_no_disk_behind(scene, server):
    hello, *moves, end = server.events("/solve?disks=3")
    with scripted_server([hello, moves[-1], end]) as (url, _):
        tower = scene(f"{url}/?fps=1", 3)
        tower.do("OnEnable")
        wait_for(lambda: tower.places() == places_in(moves[-1]["after"]))


def test_the_tower_goes_back_with_the_presenter(scene, serve):
    server = serve("--disks", 3, "--paused")
    server.control("seek", step=5)
    tower = scene(server.url, 3)
    tower.do("OnEnable")
    wait_for(lambda: tower.places() == places_at(3, 5))
    server.control("seek", step=2)
    wait_for(lambda: tower.places() == places_at(3, 2))


def test_solve_from_here(scene, server):
    tower = scene(f"{server.url}/solve?disks=3", 3)
    tower.do("OnEnable", "moves 1", "OnDisable")
    url = f"{server.url}/solve?start=2/1/3"
    seen = tower.do(f"url {url}", "OnEnable", "moves 2", "frames 20")
    assert seen["moves"] == ["[1] A->C", "[2] B->C"]
    assert seen["frames"][-1] == places_in({"A": [], "B": [], "C": [3, 2, 1]})
