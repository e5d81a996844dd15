"""A class beside other loads: how late are its moves, and the answers to control?"""

import multiprocessing
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.benchmarks.load import audience, upgrade
from tests.benchmarks.peers import DISKS, FRAME
from tests.games import KEY, flood, shuttle
from tests.puzzles import random_moves
from tests.support import SAMPLES, Server, next_event, output

VIEWERS, RATE, SECONDS = 50, 10, 6
SAMPLE = SAMPLES / "sample-3-disks.hanoi"


def lesson(folder, load):
    """The worst lateness of a move, and the longest wait for control, in seconds.

    The load runs in a process of its own, and begins after the class.
    """
    with (
        Server("--disks", DISKS, "--rate", RATE, "--paused", folder=folder) as server,
        audience(server.port, VIEWERS, upgrade("/live/main")) as pupils,
        server.connect("/", max_queue=None) as witness,
    ):
        server.control("create", "other", disks=DISKS, paused=True)
        pupils.settle()
        next_event(witness, "clock")
        server.control("resume")
        began = next_event(witness, "clock")["at"]
        loader = multiprocessing.get_context("fork").Process(target=load, args=[server])
        loader.start()
        with ThreadPoolExecutor() as pool:
            answers = pool.submit(present, server)
            late = pupils.lateness(began, RATE, FRAME, RATE * SECONDS)
        loader.join()
        assert loader.exitcode == 0, "the load was not served"
        server.control("delete", "other")
        return max(map(max, late)), max(answers.result())


def present(server):
    """How long each `step` takes, connecting included."""
    waits, until = [], time.monotonic() + SECONDS
    while (began := time.monotonic()) < until:
        assert server.control("step", "other")["type"] == "ok"
        waits.append(time.monotonic() - began)
        time.sleep(0.1)
    return waits


def watching(count, path):
    def load(server):
        with audience(server.port, count, upgrade(path), at_once=True) as crowd:
            crowd.bytes_a_second(SECONDS - 1, 0.1)
            assert min(crowd.received.values()) > 0

    return load


def listing(server):
    with ExitStack() as stack:
        address = "127.0.0.1", server.port
        asking = [
            stack.enter_context(socket.create_connection(address)) for _ in range(50)
        ]
        for client in asking:
            client.sendall(b"GET /api/streams HTTP/1.1\r\nHost: localhost\r\n\r\n")
        for client in asking:
            with client.makefile("rb") as answer:
                assert answer.read().count(b'"complete"') == 2000


def opening(server):
    for _ in range(5):
        assert server.events("/recordings/tail?rate=0")[-1]["reason"] == "unfinished"


def flooding(server):
    def play(name):
        server.control("create", name, game=True, disks=DISKS, key=KEY)
        assert set(flood(server, name, shuttle(5000))) == {"ok"}

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(play, map(str, range(20))))
    for name in range(20):
        server.control("delete", str(name))


def many_recordings(folder):
    for number in range(2000):
        shutil.copy(SAMPLE, folder / f"{number}.hanoi")


def random_walk(folder):
    moves = random_moves(20, 5000)
    output("record", "-", "--disks", 20, "-o", folder / "walk.hanoi", input=moves)


def sparse_tail(folder):
    (folder / "tail.hanoi").write_bytes(SAMPLE.read_bytes()[:-10])
    os.truncate(folder / "tail.hanoi", 10**9)


LOADS = {
    "50 requests at once for a list of 2,000 recordings": (many_recordings, listing),
    "50 viewers of a recording of 5,000 random moves": (
        random_walk,
        watching(50, "/recordings/walk?rate=2"),
    ),
    "300 solves of 64 disks, in JSON with stack, at 20 moves a second": (
        lambda folder: None,
        watching(300, "/solve?disks=64&encoding=json&stack=1&rate=20"),
    ),
    "opening a recording with a sparse tail of 1 GB": (sparse_tail, opening),
    "20 players who each send 5,000 moves at once": (lambda folder: None, flooding),
}
