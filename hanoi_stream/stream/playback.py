"""A track played in time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio
from anyio.lowlevel import checkpoint

from hanoi_stream.errors import BadRequest
from hanoi_stream.stream.source import Feed, Item, Subscription
from hanoi_stream.stream.track import MoveLog, Reading, read_window
from hanoi_stream.wire.events import End
from hanoi_stream.wire.numbers import parse_float
from hanoi_stream.wire.runs import Run, tail

TICK = 0.002
"""The shortest sleep. Moves that fall due within it travel together."""

MAX_WAIT = 5.0
_FOLLOW_POLL = 0.05


@dataclass(frozen=True, slots=True)
class Pace:
    """`rate` moves a second (0: no waiting), or else the moves' own delays at `speed`."""

    rate: float | None = None
    speed: float = 1.0
    max_wait: float = MAX_WAIT

    @classmethod
    def checked(
        cls, rate: object = None, speed: object = None, max_wait: object = None
    ) -> "Pace":
        """From numbers or text. Raises BadRequest."""
        if rate is not None and speed is not None:
            raise BadRequest("give speed or rate, not both")
        return cls(
            None if rate is None else parse_float("rate", rate, zero=True),
            1.0 if speed is None else parse_float("speed", speed),
            MAX_WAIT
            if max_wait is None
            else parse_float("max_wait", max_wait, zero=True),
        )

    def wait(self, delay: float) -> float:
        if self.rate is not None:
            return 1 / self.rate if self.rate else 0.0
        return min(delay, self.max_wait or delay) / self.speed


UNPACED = Pace(rate=0)


@dataclass(frozen=True)
class Playback:
    """The source that a track and a pace make."""

    track: MoveLog
    pace: Pace = UNPACED

    def paced(self, pace: Pace) -> "Playback":
        return Playback(self.track, pace)

    @asynccontextmanager
    async def open(self, window: Subscription) -> AsyncIterator[Feed]:
        if window.fps and self.pace.rate == 0:
            raise BadRequest("fps needs a paced stream; give a rate above 0")
        hello, reading = read_window(self.track, window)
        items = _paced(reading, self.pace)
        yield Feed(hello, _thinned(items, window.fps) if window.fps else _waited(items))


@dataclass(frozen=True, slots=True)
class _Wait:
    """Nothing more is due before this time."""

    until: float


async def _paced(reading: Reading, pace: Pace) -> AsyncIterator[Run | End | _Wait]:
    """Whatever is due, and then how long to wait. Deadlines are absolute, so lateness never adds up."""
    began = now = anyio.current_time()
    for item in reading:
        if item is None:
            yield _Wait(anyio.current_time() + _FOLLOW_POLL)
        elif isinstance(item, End):
            yield item
        else:
            wait, sent = pace.wait(item.delay), 0
            while sent < item.count:
                due = (
                    item.count
                    if began + item.count * wait <= now or not wait
                    else int((now - began) / wait)
                )
                if (due := min(due, item.count)) > sent:
                    yield item.cut(item.step + sent, item.step + due)
                    sent = due
                else:
                    yield _Wait(max(began + (sent + 1) * wait, now + TICK))
                    now = anyio.current_time()
            began += item.count * wait
            await checkpoint()


async def _waited(items: AsyncIterator[Run | End | _Wait]) -> AsyncIterator[Item]:
    async for item in items:
        if isinstance(item, _Wait):
            await anyio.sleep_until(item.until)
        else:
            yield item


async def _thinned(
    items: AsyncIterator[Run | End | _Wait], fps: float
) -> AsyncIterator[Item]:
    """At most `fps` moves a second: the latest each time, and always the last."""
    latest: Run | None = None
    frame = awake = anyio.current_time()
    async for item in items:
        if not isinstance(item, _Wait | End):
            latest = item
        # A track that is slow to read must not freeze the picture.
        if latest and (latest is not item or anyio.current_time() > awake + 1 / fps):
            await anyio.sleep_until(frame)
            yield tail(latest)
            latest, awake = None, anyio.current_time()
            frame = awake + 1 / fps
        if isinstance(item, _Wait):
            await anyio.sleep_until(max(item.until, frame))
            awake = anyio.current_time()
        elif isinstance(item, End):
            yield item
