"""The requests that come in on a control socket, taken at the server's own pace.

One read from a socket can hold thousands of requests, and merely parsing them would
hold up a class. So the bytes wait here unparsed, and are parsed a slice at a time. A
peer who sends more than is taken fills this buffer, and then its own.

The requests that are taken together are also judged and answered in one go. That is
quick for one player, but holds up the loop if many do so. So a busy server takes fewer.
"""

from collections.abc import Callable

from anyio.lowlevel import checkpoint

from hanoi_stream.server.connection import Connection
from hanoi_stream.server.turns import Turns

MOST_REQUESTS = 256
MOST_WHEN_BUSY = 32
_FEW_BYTES = 512  # a request or two, which need not wait for a turn


async def receive_requests(connection: Connection, turns: Turns) -> list[str | bytes]:
    """One request or more, as they were sent. Raises ConnectionClosed or Gone."""
    while not connection.waiting_messages:
        await connection.wait_for_input()
        if connection.unparsed <= _FEW_BYTES:
            connection.parse(_FEW_BYTES)
        most = MOST_WHEN_BUSY if turns.is_busy else MOST_REQUESTS
        while connection.unparsed and connection.waiting_messages < most:
            async with turns.take() as is_over:
                _parse_some(connection, most, is_over)
            await checkpoint()
    return await connection.take_messages()


def _parse_some(connection: Connection, most: int, is_over: Callable[[], bool]) -> None:
    while connection.unparsed and connection.waiting_messages < most:
        connection.parse(_FEW_BYTES)
        if is_over():
            return
