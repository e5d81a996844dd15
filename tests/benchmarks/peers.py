"""What the server is measured against.

Each runs as `python -m tests.benchmarks.peers NAME PORT ...`.
"""

import asyncio
import os
import select
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgpack
from websockets import ConnectionClosed
from websockets.asyncio.server import serve

from hanoi_stream import Puzzle, solve
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import SolvedSpan
from hanoi_stream.wire.blocks import encode_span, move_width
from hanoi_stream.wire.events import move_fields

DISKS = 24
WIDTH = move_width(DISKS)
FRAME = WIDTH + 4
READY_MOVES = 1024


def ready_payloads():
    data = encode_span(SolvedSpan(0, READY_MOVES, 0.0, Solution(Puzzle.tower(DISKS))))
    return [data[at : at + WIDTH] for at in range(0, len(data), WIDTH)]


def ready_frames():
    return [b"\x82\x7e" + WIDTH.to_bytes(2) + payload for payload in ready_payloads()]


def baseline_frame():
    """The mean size of the baseline's frames, whose msgpack is more compact."""
    moves = zip(range(50_000), solve(Puzzle.tower(DISKS)), strict=False)
    sizes = [len(msgpack.packb(move_fields(move))) for _, move in moves]
    return sum(size + (2 if size < 126 else 4) for size in sizes) / len(sizes)


def baseline(port, count):
    """The obvious server: `packb` and `await send` for each move."""
    # Once it sends, it starves its own handshakes.
    everybody = asyncio.Barrier(count)

    async def handle(client):
        await everybody.wait()
        with suppress(ConnectionClosed):
            for move in solve(Puzzle.tower(DISKS)):
                await client.send(msgpack.packb(move_fields(move)))

    async def main():
        async with serve(
            handle,
            "127.0.0.1",
            port,
            compression=None,
            ping_interval=None,
            backlog=4096,
        ) as server:
            await server.serve_forever()

    asyncio.run(main())


def accept(port, count):
    clients = []
    with socket.create_server(("127.0.0.1", port), backlog=4096) as listener:
        while len(clients) < count:
            client, _ = listener.accept()
            if client.recv(4096):  # a probe for the port sends nothing
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                client.sendall(b"HTTP/1.1 101 \r\n\r\n")
                clients.append(client)
    return clients


def limit(port, count):
    """No server at all: raw sockets that are sent the same bytes over and over."""
    data, poller = b"".join(ready_frames()), select.epoll()
    clients = {client.fileno(): client for client in accept(port, count)}
    for client in clients.values():
        client.setblocking(False)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 2**18)
        poller.register(client, select.EPOLLOUT)
    with suppress(ConnectionError):
        while True:
            for descriptor, _ in poller.poll():
                clients[descriptor].send(data)


def paced_limit(port, count, rate):
    """One ready frame to each raw socket on schedule, from the Unix time that standard
    input gives.
    """
    frame, clients = ready_frames()[0], accept(port, count)
    began = float(input())
    with suppress(ConnectionError):
        for step in range(1, 10_000):
            time.sleep(max(0, began + step / rate - time.time()))
            for client in clients:
                client.send(frame)


def synced_limit(port, count, path):
    """For each byte of input: a write, an fsync, and a frame to each raw socket."""
    frame, clients = ready_frames()[0], accept(port, count)
    with path.open("wb", buffering=0) as file:
        while os.read(0, 1):
            file.write(frame)
            os.fsync(file.fileno())
            for client in clients:
                client.send(frame)


if __name__ == "__main__":
    name, *words = sys.argv[1:]
    peers = {
        peer.__name__: peer for peer in (baseline, limit, paced_limit, synced_limit)
    }
    peers[name](*(int(word) if word.isdecimal() else Path(word) for word in words))
