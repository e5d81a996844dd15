"""Steps on a JetStream stream that are safe while other nodes take them too.

Each function raises the NATS library's errors.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import anyio
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import RawStreamMsg
from nats.js.errors import APIError, NotFoundError

from hanoi_stream.live.storage.broker import TIMEOUT, is_old

_EXPECTED = "Nats-Expected-Last-Subject-Sequence"
_WRONG_SEQUENCE, _WRITE_IN_FLIGHT = 10071, 10164
_DELETED_ALREADY = (10043, 10057)
_PAUSE_SECONDS = 0.01

_Found = TypeVar("_Found")


def jetstream_of(client: Client) -> JetStreamContext:
    return client.jetstream(timeout=TIMEOUT)


async def find_or_make(
    find: Callable[[], Awaitable[_Found]], make: Callable[[], Awaitable[_Found]]
) -> _Found:
    """Return a stream or a bucket, and make it if it is not there."""
    with suppress(NotFoundError):
        return await find()
    try:
        return await make()
    except APIError:
        # The broker can refuse the second of two nodes that make it at once.
        with suppress(NotFoundError):
            return await find()
        raise


async def count_messages(
    jetstream: JetStreamContext, stream: str, subjects: str
) -> dict[str, int]:
    """Return the number of messages in each subject that matches and has any."""
    with suppress(NotFoundError):
        info = await jetstream.stream_info(stream, subjects)
        return info.state.subjects or {}
    return {}


async def last_message(
    jetstream: JetStreamContext, stream: str, subject: str
) -> RawStreamMsg | None:
    with suppress(NotFoundError):
        return await jetstream.get_last_msg(stream, subject)
    return None


async def publish_after(
    jetstream: JetStreamContext, stream: str, subject: str, data: bytes, after: int
) -> int | None:
    """Publish if the subject's last message is number `after`, or 0 for none.

    Returns the new message's number, or None if the subject has changed.

    A replicated stream also refuses a write while a rival's is still on its way, and
    that one may never land. So a refusal counts only once the change can be read.
    """
    with anyio.fail_after(TIMEOUT):
        while True:
            try:
                headers = {_EXPECTED: str(after)}
                return (await jetstream.publish(subject, data, headers=headers)).seq
            except APIError as error:
                if error.err_code not in (_WRONG_SEQUENCE, _WRITE_IN_FLIGHT):
                    raise
            last = await last_message(jetstream, stream, subject)
            if after != (last.seq if last else 0):
                return None
            await anyio.sleep(_PAUSE_SECONDS)


async def erase(client: Client, stream: str, subject: str) -> None:
    """Remove a subject's messages, which needs no room.

    An old broker goes on counting purged messages against its limit, and so stays
    full. There they are deleted one by one.
    """
    jetstream = jetstream_of(client)
    with suppress(NotFoundError):  # there is no such stream, or no later message
        if not is_old(client):
            await jetstream.purge_stream(stream, subject=subject)
            return
        sequence = 0
        while True:
            message = await jetstream.get_msg(stream, sequence + 1, subject, next=True)
            assert message.seq
            sequence = message.seq
            try:
                await jetstream.delete_msg(stream, sequence)
            except APIError as error:
                if error.err_code not in _DELETED_ALREADY:
                    raise
