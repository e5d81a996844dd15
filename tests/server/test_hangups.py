"""However and whenever a peer hangs up, the other side goes on."""

import asyncio
import signal
import socket
import struct
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
from websockets import ConnectionClosed
from websockets.asyncio.server import serve as library_server

from hanoi_stream.client.websocket import close_socket, open_socket
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.framing import WireFormat
from tests.benchmarks.load import upgrade
from tests.network import narrow_socket
from tests.server.in_process import receive, serving, step
from tests.support import PATIENCE, steps_in, wait_for

CLOSE_FRAME = b"\x88\x80" + bytes(4)
PING_FRAME = b"\x89\x80" + bytes(4)


def half_close(viewer):
    viewer.shutdown(socket.SHUT_WR)
    with suppress(ConnectionError):
        while viewer.recv(2**16):
            pass


def say_goodbye(viewer):
    viewer.sendall(CLOSE_FRAME)
    half_close(viewer)


def reset(viewer):
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


@pytest.mark.parametrize("hang_up", [half_close, say_goodbye, reset])
def test_a_viewer_hangs_up_while_moves_wait_for_it(serve, hang_up):
    server, sent = serve(), [0]

    def is_stalled():
        sent.append(server.metric("hanoi_stream_moves_sent_total"))
        return sent[-1] == sent[-2] != 0

    with closing(narrow_socket(server.port)) as viewer:
        viewer.settimeout(PATIENCE)
        viewer.sendall(upgrade("/solve?disks=64"))
        wait_for(is_stalled)
        hang_up(viewer)
    assert steps_in(server.events("/solve?disks=2")) == [1, 2, 3]


def test_answers_to_a_peer_that_is_gone_stay_out_of_the_log(serve):
    server = serve()
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as viewer:
        viewer.sendall(upgrade("/"))
        viewer.recv(1)
        server.process.send_signal(signal.SIGSTOP)
        viewer.sendall(PING_FRAME * 100)
        reset(viewer)
    server.process.send_signal(signal.SIGCONT)
    assert steps_in(server.events("/solve?disks=2")) == [1, 2, 3]
    assert "WARNING" not in server.log


async def test_requests_that_wait_are_dropped_with_their_connection(tmp_path, calls):
    async with serving(tmp_path) as (join, _):
        player = await join("/control")
        losses = calls(Connection, "connection_lost")
        player.transport.write(PING_FRAME * 5000)
        reset(player.transport.get_extra_info("socket"))
        player.transport.abort()
        while not losses:
            await asyncio.sleep(0)
        connection, _ = losses[0]
        assert connection.unparsed == 0


async def test_a_server_hangs_up_while_requests_wait_for_it():
    async def read_late(player):
        player.transport.pause_reading()
        await is_full.wait()
        player.transport.write_eof()
        player.data_received = lambda data: None
        player.transport.resume_reading()
        await player.wait_closed()

    is_full = asyncio.Event()
    async with library_server(read_late, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        client = await open_socket(urlsplit(url))
        client.transport.write(bytes(2**25))
        is_full.set()
        await client.wait_closed()
        with pytest.raises(ConnectionClosed):
            await client.send("one more")
        await close_socket(client)


def fail(*args):
    raise RuntimeError("a fault of ours")


async def test_a_fault_in_closing_one_connection_is_logged(
    tmp_path, monkeypatch, caplog
):
    async with serving(tmp_path) as (join, _):
        with monkeypatch.context() as patch:
            patch.setattr(Connection, "abort", fail)
            await receive(await join("/solve?disks=1"), "end")
            while "a fault of ours" not in caplog.text:
                await asyncio.sleep(0.01)
        await receive(await join("/solve?disks=1"), "end")


async def test_a_fault_in_one_viewers_format_leaves_the_class_going(
    tmp_path, monkeypatch
):
    frame_moves = WireFormat.frame_moves
    monkeypatch.setattr(
        WireFormat,
        "frame_moves",
        lambda format, block: fail() if format.json else frame_moves(format, block),
    )
    async with serving(tmp_path) as (join, session):
        unlucky, other = await join("/?encoding=json"), await join("/")
        for viewer in (unlucky, other):
            await receive(viewer, "clock")
        step(session)
        await unlucky.wait_closed()
        assert (await receive(other, "move"))["step"] == 1
