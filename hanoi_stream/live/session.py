"""A live session as a source. A subscriber is a cursor on the timeline, never a queue of moves."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

import anyio

from hanoi_stream.errors import Damaged, HanoiError, NotFound, Replaced
from hanoi_stream.live.clock import SteadyClock
from hanoi_stream.live.store import Entry, Store
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.stream.playback import TICK
from hanoi_stream.stream.source import Feed, Item, Subscription
from hanoi_stream.stream.track import MoveLog, read_until
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import Clock, End
from hanoi_stream.wire.runs import Run, last_step

_LONGEST_SLEEP = 5.0  # the wall clock may jump ahead
_STRIDE = (
    8192  # the most moves that a lagging subscriber gets before it hears of a change
)


@dataclass(slots=True)
class Cursor:
    """A subscriber: the step and the clock that it has been sent, and the step at which it ends."""

    step: int
    stop: int
    clock: Clock | None


Wait = Callable[[Cursor], Awaitable[None]]
"""Returns when there may be something to send. It may send some itself, and move the cursor on."""


class Session:
    def __init__(
        self,
        name: str,
        entry: Entry,
        store: Store,
        clock: SteadyClock,
        open_track: Callable[[], MoveLog],
    ) -> None:
        self.name = name
        self.timeline = entry.timeline
        self._changed = anyio.Event()  # set, and replaced by a new one, at each change
        self.gone: HanoiError | None = None
        self._store, self._clock, self._open_track = store, clock, open_track
        self._track: MoveLog | None = None
        self._borrowed = False
        self._unplayable: HanoiError | None = None
        self._changing, self._welcoming = anyio.Lock(), anyio.Lock(fast_acquire=True)
        self._horizon = math.inf

    @property
    def track(self) -> MoveLog:
        self.load()
        if error := self.gone or self._unplayable:
            raise type(error)(str(error))
        assert self._track
        return self._track

    def load(self) -> None:
        """Open the track. It is tried once, since reading a long move list holds everybody up."""
        if not (self._track or self.gone or self._unplayable):
            try:
                self._track = self._open_track()
            except HanoiError as error:
                self._unplayable = error

    def play(self, track: MoveLog) -> None:
        """Use a track that is open already. It stays its opener's to close."""
        self._track, self._borrowed = track, True

    def present(self) -> int:
        # While a change is being stored, nobody may pass the moment at which it takes effect.
        return self.timeline.step_at(
            min(self._clock.now(), self._horizon, self._store.known_until)
        )

    def status(self) -> Fields:
        timeline = self.timeline
        return {
            "name": self.name,
            "id": timeline.id,
            "disks": timeline.puzzle.disks,
            "first": timeline.first,
            "total": timeline.last,
            "step": timeline.clock.step if timeline.clock.paused else self.present(),
            "rate": timeline.clock.rate,
            "paused": timeline.clock.paused,
        }

    async def change(self, edit: Callable[[Timeline, float], Timeline]) -> None:
        """Store `edit(timeline, time)`. If another writer came first, edit what that one wrote."""
        async with self._changing:
            # A subscriber that leaves must not leave the store and this copy at odds.
            with anyio.CancelScope(shield=True):
                while not await self._try_change(edit):
                    pass

    async def _try_change(self, edit: Callable[[Timeline, float], Timeline]) -> bool:
        entry = await self._store.get(self.name)
        if entry is None:
            raise NotFound(f"session {self.name} was deleted")
        if entry.timeline.id != self.timeline.id:
            raise Replaced(f"session {self.name} was made anew; try again")
        self.adopt(entry)
        self._horizon = self._clock.now() + self._store.lead
        try:
            edited = edit(entry.timeline, self._horizon)
            stored = (
                entry
                if edited == entry.timeline
                else await self._store.put(self.name, edited, entry.revision)
            )
        finally:
            self._horizon = math.inf
        if stored:
            self.adopt(stored)
        return stored is not None

    def adopt(self, entry: Entry) -> None:
        changed, self.timeline = entry.timeline != self.timeline, entry.timeline
        if changed:
            self._wake()

    def close(self, reason: HanoiError) -> None:
        """End every subscription with this error."""
        self.gone = reason
        if self._track and not self._borrowed:
            self._track.close()
        self._track = None
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = anyio.Event()

    async def welcome(self) -> None:
        """The first subscriber starts the clock."""
        async with self._welcoming:  # a crowd that comes at once asks the store once
            if self.timeline.waits_for == "subscriber":
                await self.change(
                    lambda timeline, at: timeline.released(at, "subscriber")
                )

    @asynccontextmanager
    async def open(
        self, window: Subscription, wait: Wait | None = None
    ) -> AsyncIterator[Feed]:
        timeline, track = self.timeline, self.track
        hello = replace(
            track.hello,
            id=timeline.id,
            first=timeline.first,
            total=timeline.last,
            step=self.present(),
            live=True,
        )
        since = window.locate(hello)
        hello = replace(hello, step=since, pegs=track.pegs_at(since))
        # Whoever joins at the very end has no use for a clock.
        told = timeline.clock if since == self.present() == timeline.last else None
        stop = window.stop(hello)
        cursor = Cursor(since, timeline.last if stop is None else stop, told)
        yield Feed(hello, self._follow(cursor, window.fps, wait or self.wait))

    async def wait(self, cursor: Cursor) -> None:
        seconds = (
            self.timeline.due(min(cursor.step + 1, cursor.stop)) - self._clock.now()
        )
        with anyio.move_on_after(min(max(seconds, TICK), _LONGEST_SLEEP)):
            await self._changed.wait()

    def runs(self, since: int, until: int) -> Iterator[Run]:
        """The track's moves, with this session's delays."""
        for start, stop, delay in self.timeline.delays(since, until):
            for item in read_until(self.track, start, stop):
                if item is not None and not isinstance(item, End):
                    yield item.delayed(delay)
                elif item is None or item.step < stop:
                    raise Damaged(
                        f"the file that session {self.name} plays was cut short"
                    )

    async def _follow(
        self, cursor: Cursor, fps: float | None, wait: Wait
    ) -> AsyncIterator[Item]:
        frame, stop = 0.0, cursor.stop
        while True:
            changed, track = self._changed, self.track
            if cursor.clock != self.timeline.clock:
                cursor.clock = self.timeline.clock
                yield cursor.clock
            if fps:
                await anyio.sleep_until(frame)
            due = min(self.present(), stop)
            if fps and due > cursor.step:
                cursor.step, frame = due - 1, anyio.current_time() + 1 / fps
            # Everybody cuts at the same steps, and so can share frames.
            for run in self.runs(
                cursor.step, min(due, (cursor.step // _STRIDE + 1) * _STRIDE)
            ):
                yield run
                cursor.step = last_step(run)
                if changed.is_set():
                    break
            if changed.is_set() or cursor.step < due:
                continue
            if cursor.step == due == stop:
                ends = (item for item in track.read(stop) if isinstance(item, End))
                yield next(ends) if stop == track.hello.total else End(stop, "limit")
                return
            await wait(cursor)
