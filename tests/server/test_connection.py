"""Holds websockets to the private parts that the adapter relies on."""

import asyncio

import pytest
from websockets.asyncio.client import connect

from hanoi_stream.server.connection import Connection, Gone

pytestmark = pytest.mark.anyio

FRAME = b"\x82\x7e\xff\xff" + bytes(0xFFFF)


@pytest.fixture
async def ends():
    """The two ends of one connection."""
    accepted = asyncio.Queue()

    async def shake_hands():
        connection = await accepted.get()
        assert connection.accept(
            await connection.receive_request(), keep_messages=False
        )
        return connection

    def make_connection():
        accepted.put_nowait(connection := Connection())
        return connection

    loop = asyncio.get_running_loop()
    async with await loop.create_server(make_connection, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        accepting = asyncio.create_task(shake_hands())
        async with connect(url, proxy=None, max_queue=1, close_timeout=0.1) as client:
            connection = await accepting
            yield connection, client
        connection.abort()


def fill(connection):
    count = 0
    while connection.offer(FRAME):
        count += 1
    return count


async def test_raw_frames_and_the_librarys_own_stay_in_order(ends):
    connection, client = ends
    assert connection.offer(b"\x82\x01a\x81\x01b")
    await connection.send("c")
    assert [await client.recv() for _ in range(3)] == [b"a", "b", "c"]


async def test_a_full_connection_takes_nothing_until_the_peer_reads(ends):
    connection, client = ends
    count = fill(connection)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(connection.write(b"\x82\x04last"))
        received = [await client.recv() for _ in range(count + 1)]
    assert received == [FRAME[4:]] * count + [b"last"]


async def test_a_peer_that_vanishes_ends_the_wait_and_the_scope(ends):
    connection, client = ends
    fill(connection)
    client.transport.abort()
    with pytest.raises(Gone):
        await connection.wait_for_room()
    assert connection.scope.cancel_called


async def test_nothing_is_written_after_a_close_frame(ends):
    connection, client = ends
    for _ in range(100):
        await client.send("unread")
    await client.close()
    assert client.close_code == 1000
    assert not connection.offer(FRAME)
