"""How fast games are played, seen and kept."""

import asyncio
import itertools
import os
import random
import selectors
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import nats

from hanoi_stream import Puzzle
from hanoi_stream.puzzle.solver import Solution
from tests.benchmarks import contenders as run
from tests.benchmarks.load import audience, upgrade
from tests.benchmarks.measure import interleaved, report, report_ratio
from tests.benchmarks.peers import DISKS, ready_payloads
from tests.games import KEY, client_frame, control_socket, flood, read_reply, shuttle
from tests.network import Nats
from tests.support import Server

FLOOD, VIEWERS, PASSES, PLAYERS, SECONDS = 50_000, 100, 300, 200, 6
SOLUTION = Solution(Puzzle.tower(DISKS))


def create(server, name):
    assert server.control("create", name, game=True, disks=DISKS, key=KEY)["game"]


def move(name, step):
    _, source, target = next(SOLUTION.actions(step - 1, step))
    request = {"type": "move", "session": name, "token": KEY, "step": step}
    return client_frame(request | {"from": source, "to": target})


def fresh_server(stack, folder):
    scratch = stack.enter_context(TemporaryDirectory(dir=folder))
    return stack.enter_context(Server(folder=scratch))


def p99(seconds):
    return quantiles(seconds, n=100)[98]


def ours_acknowledged(folder):
    with ExitStack() as stack:
        server = fresh_server(stack, folder)
        create(server, "a")
        frames = b"".join(move("a", step) for step in range(1, FLOOD + 1))
        sock, incoming = stack.enter_context(control_socket(server.port))
        began = time.perf_counter()
        stack.enter_context(ThreadPoolExecutor()).submit(sock.sendall, frames)
        steps = [read_reply(incoming)["step"] for _ in range(FLOOD)]
        seconds = time.perf_counter() - began
    assert steps == list(range(1, FLOOD + 1))
    return FLOOD / seconds


def jetstream_acknowledged(folder):
    """nats-py with many publishes under way. The broker does not fsync them."""

    async def publish(url):
        async with await nats.connect(url) as client:
            jetstream = client.jetstream(publish_async_max_pending=256)
            await jetstream.add_stream(name="moves", subjects=["move"])
            payload, began = ready_payloads()[0], time.perf_counter()
            for _ in range(FLOOD):
                await jetstream.publish_async("move", payload)
            await jetstream.publish_async_completed()
            return FLOOD / (time.perf_counter() - began)

    with TemporaryDirectory(dir=folder) as storage, closing(Nats(storage)) as broker:
        return asyncio.run(publish(broker.url))


def arrivals(crowd, send):
    """The p99 of the time from `send` until each viewer has its bytes."""
    seconds = []
    crowd.settle()
    for step in range(1, PASSES + 1):
        waiting, began = set(crowd.received), time.perf_counter()
        send(step)
        while waiting:
            for descriptor, size in crowd.read():
                if size > 2 and descriptor in waiting:  # a ping has two bytes
                    waiting.remove(descriptor)
                    seconds.append(time.perf_counter() - began)
        time.sleep(0.005)
    return p99(seconds)


def ours_arrivals(folder):
    with ExitStack() as stack:
        server = fresh_server(stack, folder)
        create(server, "a")
        crowd = stack.enter_context(audience(server.port, VIEWERS, upgrade("/live/a")))
        sock, _ = stack.enter_context(control_socket(server.port))
        return arrivals(crowd, lambda step: sock.sendall(move("a", step)))


def limit_arrivals(folder):
    with (
        run.python_peer("synced_limit", VIEWERS, folder / "synced") as (child, port),
        audience(port, VIEWERS, upgrade("/")) as crowd,
    ):
        return arrivals(crowd, lambda step: os.write(child.stdin.fileno(), b"\n"))


def answers(folder, players, rate):
    """The p99 of the time to an `ok`, while the wall asks twice a second."""

    def show_wall():
        while time.perf_counter() < until:
            assert server.get("/api/streams?only=games").status == 200
            time.sleep(0.5)

    with ExitStack() as stack:
        server = fresh_server(stack, folder)
        ready, sockets = stack.enter_context(selectors.DefaultSelector()), []
        for number in range(players):
            create(server, str(number))
            sock, incoming = stack.enter_context(control_socket(server.port))
            sock.sendall(move(str(number), 1))
            read_reply(incoming)
            ready.register(sock, selectors.EVENT_READ, (number, incoming))
            sockets.append(sock)
        dice, began = random.Random(1), time.perf_counter()
        until = began + SECONDS
        offsets = [began + dice.random() / rate for _ in sockets]
        due = sorted(
            (offsets[number] + turn / rate, number, turn + 2)
            for number, turn in itertools.product(range(players), range(SECONDS * rate))
        )[::-1]
        wall = stack.enter_context(ThreadPoolExecutor()).submit(show_wall)
        sent, seconds = {}, []
        while due or sent:
            wait = due[-1][0] - time.perf_counter() if due else None
            for key, _ in ready.select(wait):
                number, incoming = key.data
                step = read_reply(incoming)["step"]
                seconds.append(time.perf_counter() - sent.pop((number, step)))
            while due and due[-1][0] <= time.perf_counter():
                _, number, step = due.pop()
                sent[number, step] = time.perf_counter()
                sockets[number].sendall(move(str(number), step))
        wall.result()
    return p99(seconds)


def memory(folder):
    """The server's peak bytes after 100,000 moves, and after 1,000,000."""
    with ExitStack() as stack:
        server, peaks = fresh_server(stack, folder), []
        create(server, "a")
        for since in range(0, 10**6, 10**5):
            assert set(flood(server, "a", shuttle(10**5), since)) == {"ok"}
            peaks.append(run.resident_bytes(server.process.pid, "VmHWM"))
    return peaks[0], peaks[-1]


def games(folder):
    print("one player who does not wait for answers")
    contenders = {
        "ours": partial(ours_acknowledged, folder),
        "baseline": partial(run.baseline, 1),
    }
    if run.NATS:
        contenders["JetStream"] = partial(jetstream_acknowledged, folder)
    results = interleaved(**contenders)
    for name, rates in results.items():
        report(f"{name}, thousand a second", median(rates) / 1000)
    report_ratio("ours / baseline", results["ours"], results["baseline"], 0.25)
    if run.NATS:
        report_ratio("ours / JetStream (aim 1)", results["ours"], results["JetStream"])

    print(f"from a move's send to its arrival at {VIEWERS} viewers")
    ours, limit = interleaved(
        ours=partial(ours_arrivals, folder), limit=partial(limit_arrivals, folder)
    ).values()
    report("ours, p99 in ms", 1000 * median(ours))
    report("an fsync and a pass over raw sockets, p99 in ms", 1000 * median(limit))
    report_ratio("ours / that (aim 1.5)", ours, limit, most=3)

    print(f"{PLAYERS} players at 2 moves a second, with the wall open")
    many, one = interleaved(
        many=partial(answers, folder, PLAYERS, 2), one=partial(answers, folder, 1, 20)
    ).values()
    allowed = max(0.05, 5 * median(one))
    report("one player, p99 in ms", 1000 * median(one))
    report("they, p99 in ms", 1000 * median(many), most=1000 * allowed)
    report_ratio("they / one player (aim 2)", many, one)

    print("the server's memory for one game")
    few, many = memory(folder)
    report("MB after 100,000 moves", few / 1e6)
    report("after 1M moves / that", many / few, most=1.2)
