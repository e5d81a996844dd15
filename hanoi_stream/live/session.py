"""A live session as a source. A subscriber is a cursor on the timeline, never a queue of moves."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace

import anyio

from hanoi_stream.errors import Damaged, HanoiError, NotFound, Replaced
from hanoi_stream.live.clock import SteadyClock
from hanoi_stream.live.store import Entry, Store
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.stream.playback import TICK
from hanoi_stream.stream.source import Feed, Item, Window
from hanoi_stream.stream.track import Track, read_until
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import End, Hello
from hanoi_stream.wire.runs import Run, last_step

Wait = Callable[[int, int, anyio.Event], Awaitable[int]]
"""Waits at a step, short of a stop, for the next move or a change. Returns the step reached meanwhile."""

_LONGEST_SLEEP = 5.0  # the wall clock may jump ahead


class Session:
    def __init__(
        self, name: str, entry: Entry, store: Store, clock: SteadyClock, open_track: Callable[[], Track]
    ) -> None:
        self.name = name
        self.timeline, self._revision = entry
        self.changed = anyio.Event()
        """Set, and replaced by a new event, at each change."""
        self.gone: HanoiError | None = None
        self._store, self._clock, self._open_track = store, clock, open_track
        self._track: Track | None = None
        self._borrowed = False
        self._changing = anyio.Lock()
        self._horizon = math.inf

    @property
    def track(self) -> Track:
        if self.gone:
            raise type(self.gone)(str(self.gone))
        self._track = self._track or self._open_track()
        return self._track

    def play(self, track: Track) -> None:
        """Use a track that is open already. It stays its opener's to close."""
        self._track, self._borrowed = track, True

    def present(self) -> int:
        # While a change is being stored, nobody may pass the moment at which it takes effect.
        return self.timeline.step_at(min(self._clock.now(), self._horizon))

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
        if entry.revision > self._revision:
            self.timeline, self._revision = entry
            self._wake()

    def close(self, reason: HanoiError) -> None:
        """End every subscription with this error."""
        self.gone = reason
        if self._track and not self._borrowed:
            self._track.close()
        self._track = None
        self._wake()

    def _wake(self) -> None:
        self.changed.set()
        self.changed = anyio.Event()

    async def welcome(self) -> None:
        """The first subscriber starts the clock."""
        if self.timeline.waits_for == "subscriber":
            await self.change(lambda timeline, at: timeline.released(at, "subscriber"))

    @asynccontextmanager
    async def open(self, window: Window, wait: Wait | None = None) -> AsyncIterator[Feed]:
        timeline, track = self.timeline, self.track
        hello = Hello(
            timeline.id, timeline.puzzle, timeline.first, timeline.last, self.present(), {}, live=True
        )
        since = window.locate(hello)
        hello = replace(hello, step=since, pegs=track.pegs_at(since))
        stop = window.stop(hello)
        yield Feed(
            hello, self._follow(since, timeline.last if stop is None else stop, window.fps, wait or self.wait)
        )

    async def wait(self, step: int, stop: int, changed: anyio.Event) -> int:
        seconds = self.timeline.due(min(step + 1, stop)) - self._clock.now()
        with anyio.move_on_after(min(max(seconds, TICK), _LONGEST_SLEEP)):
            await changed.wait()
        return step

    def blocks(self, since: int, until: int) -> Iterator[Run]:
        """The track's moves, with this session's delays."""
        for start, stop, delay in self.timeline.delays(since, until):
            for item in read_until(self.track, start, stop):
                if item is not None and not isinstance(item, End):
                    yield from item.delayed(delay).blocks()
                elif item is None or item.step < stop:
                    raise Damaged(f"the file that session {self.name} plays was cut short")

    async def _follow(self, step: int, stop: int, fps: float | None, wait: Wait) -> AsyncIterator[Item]:
        # Whoever joins at the very end has no use for a clock.
        told = self.timeline.clock if step == self.present() == self.timeline.last else None
        frame = 0.0
        while True:
            changed, track = self.changed, self.track
            if told != self.timeline.clock:
                told = self.timeline.clock
                yield told
            if fps:
                await anyio.sleep_until(frame)
            due = min(self.present(), stop)
            if fps and due > step:
                step, frame = due - 1, anyio.current_time() + 1 / fps
            for block in self.blocks(step, due):
                yield block
                step = last_step(block)
                if changed.is_set():
                    break
            if changed.is_set():
                continue
            if step == due == stop:
                at_end = stop == track.hello.total
                yield (
                    next(e for e in track.read(stop) if isinstance(e, End)) if at_end else End(stop, "limit")
                )
                return
            step = await wait(step, stop, changed)
