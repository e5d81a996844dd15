"""The requests that come in on a control socket, taken at the server's own pace.

One read from a socket can hold thousands of requests, and merely parsing them would
hold up a class. So the bytes wait here unparsed, and are parsed a slice at a time. A
peer who sends more than is taken fills this buffer, and then its own.
"""

from collections.abc import Callable

from anyio.lowlevel import checkpoint

from hanoi_stream.server.connection import Connection
from hanoi_stream.server.turns import Turns

MOST_REQUESTS = 256
_FEW_BYTES = 512  # a request or two, which need not wait for a turn


async def receive_requests(connection: Connection, turns: Turns) -> list[str | bytes]:
    """One request or more, as they were sent. Raises ConnectionClosed or Gone."""
    while not connection.waiting_messages:
        await connection.wait_for_input()
        if connection.unparsed <= _FEW_BYTES:
            connection.parse(_FEW_BYTES)
        while connection.unparsed and connection.waiting_messages < MOST_REQUESTS:
            async with turns.take() as is_over:
                _parse_some(connection, is_over)
            await checkpoint()
    return await connection.take_messages()


def _parse_some(connection: Connection, is_over: Callable[[], bool]) -> None:
    while connection.unparsed and connection.waiting_messages < MOST_REQUESTS:
        connection.parse(_FEW_BYTES)
        if is_over():
            return
