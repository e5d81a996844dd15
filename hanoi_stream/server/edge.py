"""The live edge: one loop writes each new move and clock to every subscriber that has caught up.

Waking a task for each subscriber and move would cost more than the write itself. So a subscriber
that has nothing to do parks here, and goes back to its own task when it cannot keep up or nears its
end.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from anyio.abc import TaskGroup

from hanoi_stream.errors import HanoiError
from hanoi_stream.live.session import Cursor, Session
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.server.metrics import Counts
from hanoi_stream.wire.events import clock_fields

_MOST_MOVES = 64  # a write of more is bulk work, which takes turns
_FASTEST = 100 * _MOST_MOVES


@dataclass(eq=False, slots=True)
class _Rider:
    connection: Connection
    shape: WireFormat
    cursor: Cursor
    released: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Edges:
    def __init__(self, tasks: TaskGroup, counts: Counts) -> None:
        self._tasks, self._counts = tasks, counts
        self._riders: dict[Session, dict[_Rider, None]] = {}

    async def ride(
        self,
        session: Session,
        connection: Connection,
        shape: WireFormat,
        cursor: Cursor,
    ) -> None:
        """Be served by the session's loop for as long as that works."""
        if cursor.step == cursor.stop or session.timeline.clock.rate > _FASTEST:
            await session.wait(cursor)
            return
        if session not in self._riders:
            self._riders[session] = {}
            self._tasks.start_soon(self._serve, session)
        riders, rider = self._riders[session], _Rider(connection, shape, cursor)
        riders[rider] = None
        try:
            # The loop may just have written a move, and be asleep until the next.
            _release(riders, self._write_moves(session, [rider], session.present()))
            await rider.released
        finally:
            riders.pop(rider, None)

    async def _serve(self, session: Session) -> None:
        riders, clock = self._riders[session], None
        # Whatever fails here fails again in each subscriber's own task, which reports it.
        with suppress(HanoiError):
            while (
                riders and not session.gone and session.timeline.clock.rate <= _FASTEST
            ):
                if clock != session.timeline.clock:
                    clock = session.timeline.clock
                    _release(riders, _write_clock(session, riders))
                due = session.present()
                _release(riders, self._write_moves(session, riders, due))
                await session.wait(Cursor(due, due + 1, clock))
        del self._riders[session]
        _release(riders, list(riders))

    def _write_moves(
        self, session: Session, riders: Iterable[_Rider], due: int
    ) -> list[_Rider]:
        """Returns those who must leave."""
        made: dict[tuple[int, WireFormat], bytes] = {}
        leaving, sent = [], 0
        for rider in riders:
            cursor = rider.cursor
            if (moves := due - cursor.step) <= 0:
                continue
            if moves <= _MOST_MOVES and due <= cursor.stop:
                key = cursor.step, rider.shape
                if (frames := made.get(key)) is None:
                    frames = made[key] = b"".join(
                        map(rider.shape.moves, session.runs(cursor.step, due))
                    )
                if rider.connection.offer(frames):
                    cursor.step, sent = due, sent + moves
            if cursor.step < due or due == cursor.stop:
                leaving.append(rider)
        self._counts.moves_sent += sent
        return leaving


def _write_clock(session: Session, riders: Iterable[_Rider]) -> list[_Rider]:
    """Returns those who must leave."""
    clock, leaving = session.timeline.clock, []
    frames = {
        json: WireFormat(json).event(clock_fields(clock)) for json in (False, True)
    }
    for rider in riders:
        if rider.cursor.clock != clock:
            if rider.connection.offer(frames[rider.shape.json]):
                rider.cursor.clock = clock
            else:
                leaving.append(rider)
    return leaving


def _release(riders: dict[_Rider, None], leaving: list[_Rider]) -> None:
    for rider in leaving:
        del riders[rider]
        if not rider.released.done():
            rider.released.set_result(None)
