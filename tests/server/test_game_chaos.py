"""No kill loses a move that was answered, or takes back one that was seen."""

import random
import sys
import time
from contextlib import ExitStack

import pytest

from hanoi_stream import Puzzle
from tests.games import KEY
from tests.network import cutting_proxy
from tests.puzzles import expected_moves
from tests.support import (
    CHAOS_ROUNDS,
    PATIENCE,
    TOKEN,
    free_port,
    moves_in,
    process,
    replayed,
    started,
    wait_for,
)

PLAYER = """
import os, sys
from hanoi_stream import Game, Puzzle, Unavailable, solve

url, token, key = sys.argv[1:]
puzzle, game = Puzzle.tower(30), None
while game is None:
    try:
        game = Game(puzzle, name="team", server=url, token=token, key=key)
    except Unavailable:
        pass
with game, open("answered", "a", buffering=1) as answered:
    for move in solve(puzzle, since=game.step):
        game.move(move.source, move.target)
        print(move.step, file=answered)
        if os.path.exists("enough"):
            break
"""


@pytest.mark.timeout(120 + 5 * CHAOS_ROUNDS)
@pytest.mark.parametrize("where", ["server", "cluster"])
@pytest.mark.slow
def test_chaos_leaves_each_move_of_a_game_once(serve, nats, tmp_path, where):
    dice, answered = random.Random(1883), tmp_path / "answered"
    answered.touch()
    broker = nats() if where == "cluster" else None
    ports = [free_port() for _ in range(2 if broker else 1)]

    def start_server(port):
        args = ("--nats", broker.url) if broker else ()
        return serve(*args, port=port, folder=tmp_path / str(port))

    def steps_answered():
        return list(map(int, answered.read_text().split()))

    def wait_for_a_move():
        size = answered.stat().st_size
        wait_for(lambda: answered.stat().st_size > size or player.poll() is not None)
        assert player.poll() is None, player.stderr.read()

    servers = {port: start_server(port) for port in ports}
    with (
        cutting_proxy(ports[0], lambda: dice.randrange(1000, 99_000)) as (url, cuts),
        ExitStack() as playing,
        ExitStack() as watching,
    ):

        def start_player():
            command = sys.executable, "-c", PLAYER, url, TOKEN, KEY
            return playing.enter_context(process(command, cwd=tmp_path))

        player = start_player()
        wait_for_a_move()
        # The recorder stands for a viewer, and refuses a move that changes.
        seen, stream = tmp_path / "seen.hanoi", f"{servers[ports[-1]].url}/live/team"
        viewer = watching.enter_context(started("record", stream, "-o", seen))
        wait_for(seen.exists)

        victims = ["player", *ports] + ["broker"] * bool(broker)
        for round in range(CHAOS_ROUNDS // 2):
            victim = victims[round % len(victims)]
            time.sleep(dice.uniform(0, 0.4))  # the moment of the fault
            if victim == "player":
                playing.close()
                player = start_player()
            elif victim == "broker":
                broker.close()
                broker.start()
            else:
                servers[victim].kill()
                servers[victim] = start_server(victim)
            wait_for_a_move()
        (tmp_path / "enough").touch()
        assert player.wait(PATIENCE) == 0, player.stderr.read()
        assert viewer.wait(PATIENCE) == 0, viewer.stderr.read()

    steps = steps_answered()
    assert steps == sorted(set(steps))
    kept = moves_in(servers[ports[0]].events("/live/team?since=0"))
    assert moves_in(replayed(seen)) == kept
    solved = expected_moves(Puzzle.tower(30), limit=steps[-1])
    assert [move | {"delay": 0.0} for move in kept] == solved
    print(f"{CHAOS_ROUNDS // 2} rounds, {len(cuts)} cuts, {len(kept)} moves")
