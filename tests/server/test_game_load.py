"""How games share the disk and the event loop. The server runs in this process."""

import asyncio
import os
import threading

import msgpack
import pytest

from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.server import inbox
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.turns import Turns
from tests.games import KEY, client_frame, shuttle
from tests.server.in_process import receive, serving
from tests.support import PATIENCE, TOKEN, decoded


def request(kind, **fields):
    return {"type": kind, "session": "team", "token": KEY, **fields}


async def start_game(join):
    player = await join("/control", max_queue=None)
    create = request("create", game=True, disks=3, key=KEY, token=TOKEN)
    await player.send(msgpack.packb(create))
    await receive(player, "ok")
    return player


def send_at_once(player, count):
    moves = (request("move", **{"from": a, "to": b}) for a, b in shuttle(count))
    player.transport.write(b"".join(map(client_frame, moves)))


@pytest.fixture
def disk(monkeypatch):
    """Counts fsyncs, and holds them up while `disk.works` is not set."""

    class Disk:
        works, asked, syncs = threading.Event(), threading.Event(), 0

    def fsync(descriptor):
        Disk.asked.set()
        assert Disk.works.wait(PATIENCE)
        Disk.syncs += 1

    Disk.works.set()
    monkeypatch.setattr(os, "fsync", fsync)
    yield Disk
    Disk.works.set()


async def stop(disk, player, moves):
    disk.works.clear()
    disk.asked.clear()
    send_at_once(player, moves)
    await asyncio.to_thread(disk.asked.wait, PATIENCE)


async def test_nobody_hears_of_a_move_before_it_is_on_disk(tmp_path, disk):
    async with serving(tmp_path) as (join, _):
        player = await start_game(join)
        viewer = await join("/live/team")
        await receive(viewer, "hello")
        await stop(disk, player, 1)
        # A whole conversation passes meanwhile.
        await receive(await join("/solve?disks=3"), "end")
        for client in (player, viewer):
            assert not client.recv_messages.frames
        disk.works.set()
        assert (await receive(player, "ok"))["step"] == 1
        assert (await receive(viewer, "move"))["step"] == 1


async def test_moves_that_wait_share_an_fsync(tmp_path, disk):
    async with serving(tmp_path) as (join, _):
        player = await start_game(join)
        disk.syncs = 0
        send_at_once(player, 2000)
        steps = [decoded(await player.recv())["step"] for _ in range(2000)]
        assert steps == list(range(1, 2001))
        assert disk.syncs < 100


async def test_a_flood_is_parsed_in_slices_and_waits_in_its_sender(
    tmp_path, disk, calls
):
    async with serving(tmp_path) as (join, _):
        player = await start_game(join)
        reads = calls(Connection, "data_received")
        await stop(disk, player, 200_000)
        await receive(await join("/solve?disks=9"), "end")
        connection = reads[0][0]
        assert connection.waiting_messages + len(connection.recv_messages.frames) == 0
        assert 0 < connection.unparsed < 2**20
        assert not connection.transport.is_reading()
        assert player.transport.get_write_buffer_size() > 0
        player.transport.abort()
        disk.works.set()


async def test_flooding_players_take_turns(tmp_path, calls):
    async with serving(tmp_path) as (join, _):
        await start_game(join)
        players = [await join("/control", max_queue=None) for _ in range(5)]
        parsed, seen = calls(Connection, "parse"), set()
        for player in players:
            send_at_once(player, 10 * inbox.MOST_REQUESTS)
        while len(seen) < len(players):
            await asyncio.sleep(0)
            in_this_pass = {connection for connection, _ in parsed}
            parsed.clear()
            assert len(in_this_pass) <= 1
            seen |= in_this_pass
        for player in players:
            player.transport.abort()


async def test_a_busy_server_takes_fewer_requests_at_once(tmp_path, calls, monkeypatch):
    async with serving(tmp_path) as (join, _):
        player = await start_game(join)
        plays = calls(LiveGame, "play")
        monkeypatch.setattr(Turns, "is_busy", True)
        send_at_once(player, 1000)
        for _ in range(1000):
            await player.recv()
        assert len(plays) > 1000 / (2 * inbox.MOST_WHEN_BUSY)


async def test_guests_who_come_at_once_do_not_exceed_the_limit(tmp_path):
    async with serving(tmp_path, players=3) as (join, _):
        guests = [await join("/control") for _ in range(10)]
        for number, guest in enumerate(guests):
            create = {"type": "create", "game": True, "disks": 3, "key": KEY}
            guest.transport.write(client_frame(create | {"session": f"g{number}"}))
        answers = [decoded(await guest.recv()).get("code") for guest in guests]
        assert (answers.count(None), answers.count("unavailable")) == (3, 7)
