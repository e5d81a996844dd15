"""One socket on `/control`: requests in, and replies out in the same order.

A player need not wait for answers. Plays that have come together for one game are
carried out together, and so share one write to the disk.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from anyio.lowlevel import checkpoint

from hanoi_stream.errors import BadRequest, Damaged, HanoiError
from hanoi_stream.server.capacity import Capacity
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.control import Admit, Control
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.server.inbox import receive_requests
from hanoi_stream.server.listener import Listener
from hanoi_stream.server.metrics import Refusals
from hanoi_stream.server.turns import Turns
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.events import error_fields
from hanoi_stream.wire.plays import PLAY_TYPES


class _Batch(NamedTuple):
    """Requests that are answered together, in the encoding that they came in."""

    format: WireFormat
    requests: list[Fields]
    malformed: BadRequest | None = None


@dataclass
class ControlSockets:
    control: Control
    listener: Listener
    capacity: Capacity
    refusals: Refusals
    turns: Turns

    async def serve(self, connection: Connection) -> None:
        """Answer one socket's requests. Raises Gone or ConnectionClosed."""
        with ExitStack() as held:
            admit = self._admission(connection, held)
            while True:
                messages = await receive_requests(connection, self.turns)
                for batch in batches(messages):
                    replies = await self._answer(batch, admit)
                    self._count_refusals(connection, replies)
                    frames = map(batch.format.frame_event, replies)
                    await connection.write(b"".join(frames))
                    await checkpoint()

    def _admission(self, connection: Connection, held: ExitStack) -> Admit:
        """Admit a socket's guests against the limit on clients.

        A presenter takes no client's place, so a full server can be controlled.
        """
        is_admitted = has_place = False

        def admit(guest: bool) -> None:
            nonlocal is_admitted, has_place
            if guest and not has_place:
                held.enter_context(self.capacity.subscriber())
                has_place = True
            if not is_admitted:
                held.enter_context(self.listener.admitted(connection))
                is_admitted = True

        return admit

    async def _answer(self, batch: _Batch, admit: Admit) -> list[Fields]:
        if batch.malformed:
            return [error_fields(batch.malformed)]
        try:
            return await self.control.answer(batch.requests, admit)
        except HanoiError as error:
            return [error_fields(error)] * len(batch.requests)

    def _count_refusals(self, connection: Connection, replies: list[Fields]) -> None:
        for reply in replies:
            # An illegal move is part of a game, and no trouble of the server's.
            if reply["type"] == "error" and reply["code"] != "illegal":
                self.refusals.add(connection.peer, reply["code"], reply["message"])


def batches(messages: list[str | bytes]) -> Iterator[_Batch]:
    """Each is one request, or consecutive plays with the same game and token."""
    batch = None
    for message in messages:
        new = _parse(message)
        if batch and _belong_together(batch, new):
            batch.requests.extend(new.requests)
            continue
        if batch:
            yield batch
        batch = new
    if batch:
        yield batch


def _parse(message: str | bytes) -> _Batch:
    format = WireFormat(json=isinstance(message, str))
    try:
        fields = decode(message)
    except Damaged as error:
        return _Batch(format, [{}], BadRequest(str(error)))
    # A field that is null counts as left out.
    request = {key: value for key, value in fields.items() if value is not None}
    return _Batch(format, [request])


def _belong_together(batch: _Batch, new: _Batch) -> bool:
    one, other = batch.requests[0], new.requests[0]
    return (
        one.get("type") in PLAY_TYPES
        and other.get("type") in PLAY_TYPES
        and one.get("session") == other.get("session")
        and one.get("token") == other.get("token")
        and batch.format == new.format
    )
