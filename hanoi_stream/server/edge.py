"""The live edge: one loop writes each new move to every subscriber that has caught up.

Waking a task for each subscriber and move would cost more than the write itself. So a subscriber
that has nothing to do parks here, and goes back to its own task when it cannot keep up, nears its
end, or the session changes.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

import anyio
from anyio.abc import TaskGroup

from hanoi_stream.errors import HanoiError
from hanoi_stream.live.session import Session
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.framing import Shape
from hanoi_stream.server.metrics import Counts

_MOST_MOVES = 64  # a write of more is bulk work, which takes turns


@dataclass(eq=False, slots=True)
class _Rider:
    connection: Connection
    shape: Shape
    step: int
    stop: int
    released: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Edges:
    def __init__(self, tasks: TaskGroup, counts: Counts) -> None:
        self._tasks, self._counts = tasks, counts
        # Keyed by the session's `changed` event: each loop serves one version of one timeline.
        self._riders: dict[anyio.Event, dict[_Rider, None]] = {}

    async def ride(
        self,
        session: Session,
        connection: Connection,
        shape: Shape,
        step: int,
        stop: int,
        changed: anyio.Event,
    ) -> int:
        """Be served by the session's loop for as long as that works. Returns the step reached."""
        if step == stop or session.timeline.clock.rate > _MOST_MOVES * 100:
            return await session.wait(step, stop, changed)
        if changed not in self._riders:
            self._riders[changed] = {}
            self._tasks.start_soon(self._serve, session, changed)
        riders, rider = self._riders[changed], _Rider(connection, shape, step, stop)
        riders[rider] = None
        try:
            await rider.released
        finally:
            riders.pop(rider, None)
        return rider.step

    async def _serve(self, session: Session, changed: anyio.Event) -> None:
        riders = self._riders[changed]
        # Whatever fails here fails again in each subscriber's own task, which reports it.
        with suppress(HanoiError):
            while riders and not changed.is_set():
                due = session.present()
                self._write(session, riders, due)
                await session.wait(due, due + 1, changed)
        del self._riders[changed]
        _release(riders, list(riders))

    def _write(self, session: Session, riders: dict[_Rider, None], due: int) -> None:
        step, shape, frames = None, None, b""
        made: dict[tuple[int, Shape], bytes] = {}
        leaving, sent = [], 0
        for rider in riders:
            if rider.step >= due:
                continue
            if due - rider.step > _MOST_MOVES:
                leaving.append(rider)
                continue
            if rider.step != step or rider.shape != shape:
                step, shape = rider.step, rider.shape
                if (step, shape) not in made:
                    made[step, shape] = b"".join(map(shape.moves, session.blocks(step, due)))
                frames = made[step, shape]
            if due <= rider.stop and rider.connection.offer(frames):
                sent += due - rider.step
                rider.step = due
            if rider.step < due or due == rider.stop:
                leaving.append(rider)
        self._counts.moves_sent += sent
        _release(riders, leaving)


def _release(riders: dict[_Rider, None], leaving: list[_Rider]) -> None:
    for rider in leaving:
        del riders[rider]
        if not rider.released.done():
            rider.released.set_result(None)
