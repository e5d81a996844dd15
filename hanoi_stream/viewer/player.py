"""What a viewer shows, and what its keys do. It knows a source, and nothing of drawing.

The player keeps one move, however long the stream. Seeking, stepping and resuming each
open the source again with another `since`, so a paused viewer holds no connection.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import anyio

from hanoi_stream.client.remote import RemoteSource
from hanoi_stream.errors import HanoiError, NotFound, Replaced, Unavailable
from hanoi_stream.live.timeline import DEFAULT_RATE
from hanoi_stream.puzzle.rules import MAX_STEP, Move, Pegs
from hanoi_stream.sources.opening import AnySource
from hanoi_stream.stream.playhead import UNPACED, Pace
from hanoi_stream.stream.subscriber import Event
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.events import Clock, End, Hello
from hanoi_stream.wire.numbers import LARGEST

Mode = Literal["playing", "paused", "live"]

_FPS = 30
_SLOWEST = 1 / 16
_REWOUND_FRAME = 0.1  # each of those frames costs a connection
_RETRY_SECONDS, _SUCCESSOR_SECONDS = 1.0, 3.0


class Player:
    """`move` is the one that led to `step`.

    `changed` is called whenever there is something new to draw.
    """

    def __init__(self, source: AnySource, subscription: Subscription) -> None:
        self.title = source.title
        self._source = source
        self._subscription = subscription
        if isinstance(self._source, RemoteSource):
            self._source = replace(
                self._source, retry_for=LARGEST, on_link=self._report
            )
        self.changed: Callable[[], object] = lambda: None
        self.hello: Hello | None = None
        self.mode: Mode = "playing"
        self.pace = self._source.pace
        self.step = 0
        self.pegs: Pegs = {}
        self.move: Move | None = None
        self.clock: Clock | None = None
        self.end: End | None = None
        self.trouble: HanoiError | None = None
        self.replaced = False
        self._id: str | None = None
        self._wanted = self._reached = 0
        self._stop: int | None = None
        self._scope, self._told = anyio.CancelScope(), anyio.Event()

    @property
    def first(self) -> int:
        return self.hello.first if self.hello else 0

    @property
    def last(self) -> int:
        total = self.hello.total if self.hello else 0
        return min(step for step in (self._stop, total, MAX_STEP) if step is not None)

    @property
    def still(self) -> bool:
        """Paused, by this viewer or by the presenter."""
        held = (
            self.mode == "live"
            and self.clock is not None
            and self.clock.paused
            and not self.end
        )
        return held or self.mode == "paused"

    def toggle(self) -> None:
        if self.mode != "paused" and not self.end:
            self.step_by(0)
            return
        if self._wanted >= self.last:
            self._wanted = self.first
        self._switch("playing")

    def step_by(self, moves: int) -> None:
        self.go_to(self._wanted + moves)

    def go_to(self, step: int) -> None:
        self._wanted = max(self.first, min(step, self.last))
        self._switch("paused")

    def go_to_end(self) -> None:
        self.go_to(
            self._reached if self.hello and self.hello.total is None else self.last
        )

    def go_live(self) -> None:
        if self.hello and self.hello.live:
            self._switch("live")

    def speed_by(self, factor: float) -> None:
        scaled = max(
            _SLOWEST, min(LARGEST, factor * (self.pace.rate or self.pace.speed))
        )
        self.pace = (
            replace(self.pace, rate=scaled)
            if self.pace.rate
            else replace(self.pace, speed=scaled)
        )
        if self.mode == "playing" or (self.mode == "live" and factor < 1):
            self._switch("playing")
        self.changed()

    def _switch(self, mode: Mode) -> None:
        # A seek under way may finish, or a held key would show nothing until it is let
        # go.
        if not mode == self.mode == "paused":
            self._scope.cancel()
        self.mode, self.replaced = mode, False
        self._told.set()
        self.changed()

    async def run(self) -> None:
        """Runs until cancelled. Raises a HanoiError only if the source never opened."""
        while True:
            self._told = anyio.Event()
            with anyio.CancelScope() as self._scope:
                try:
                    if self._id is None:
                        await self._begin()
                    await {
                        "playing": self._play,
                        "paused": self._seek,
                        "live": self._follow,
                    }[self.mode]()
                    await self._told.wait()
                except HanoiError as error:
                    if self.hello is None:
                        raise
                    await self._recover(error)

    async def _recover(self, error: HanoiError) -> None:
        if isinstance(error, Replaced):
            self._id, self._subscription, self.replaced = None, Subscription(), True
            return
        self._report(error)
        if isinstance(error, Unavailable | NotFound):
            await anyio.sleep(_RETRY_SECONDS)
        else:
            self.mode, self._wanted = "paused", self.step
            await self._told.wait()

    async def _begin(self) -> None:
        async with self._source.paced(UNPACED).open(
            Subscription(limit=0, id=self._subscription.id)
        ) as feed:
            hello, since = feed.hello, self._subscription.first_step(feed.hello)
            clocks = [item async for item in feed.events if isinstance(item, Clock)]
        live = hello.live and since >= hello.step
        if self.pace.rate is None and not hello.live and not await self._is_timed():
            self.pace = Pace(DEFAULT_RATE)
        elif hello.live or self.pace.rate == 0:
            self.pace = Pace(
                clocks[0].rate if clocks else DEFAULT_RATE if hello.live else LARGEST
            )
        self.hello, self._id, self.mode = hello, hello.id, "live" if live else "playing"
        self._stop = self._subscription.limit_step(replace(hello, step=since))
        self._reached, self.clock = hello.step, None
        self._show(hello.step, hello.pegs)
        self._wanted = min(since, hello.step) if live else since

    async def _is_timed(self) -> bool:
        """Moves without delays would be over before anybody saw them."""
        async with self._source.paced(UNPACED).open(Subscription("first", 1)) as feed:
            item = await anext(feed.events)
        return not isinstance(item, Clock | End) and item.delay > 0

    async def _seek(self) -> None:
        await self._fetch(self._wanted)

    async def _play(self) -> None:
        assert self.hello
        if self._wanted != self.step:
            await self._fetch(self._wanted)
        if not self.hello.live:
            await self._stream(self.step, self.last, self.pace, _FPS)
            return
        # A session sends its past at full speed, so a rewound viewer keeps its own
        # time.
        began, start, rate = (
            anyio.current_time(),
            self.step,
            self.pace.rate or DEFAULT_RATE,
        )
        while self.step < self.last:
            await anyio.sleep(_REWOUND_FRAME)
            due = min(self.last, start + int((anyio.current_time() - began) * rate))
            if due > self.step and await self._fetch(due) < due:
                self._switch("live")

    async def _follow(self) -> None:
        present = min(await self._present(), self.last)
        await self._stream(max(self.first, present - 1), self.last, UNPACED, _FPS)
        while True:  # a finished session may be made anew
            await anyio.sleep(_SUCCESSOR_SECONDS)
            await self._present()

    async def _present(self) -> int:
        async with self._source.open(Subscription(limit=0, id=self._id)) as feed:
            self._reached = feed.hello.step
        self._report(None)
        return self._reached

    async def _fetch(self, step: int) -> int:
        """Show the move that leads to `step`, or a session's latest if earlier."""
        if self.hello and self.hello.live and step > self._reached:
            present = await self._present()
            step, self._wanted = min(step, present), min(self._wanted, present)
        await self._stream(max(self.first, step - 1), step, UNPACED, None)
        return step

    async def _stream(
        self, since: int, until: int, pace: Pace, fps: float | None
    ) -> None:
        async with self._source.paced(pace).open(
            Subscription(since, until - since, self._id, fps)
        ) as feed:
            self.hello = feed.hello
            self._report(None)
            if until == since != self.step:
                self._show(since, feed.hello.pegs)
            async for item in feed.events:
                self._take(item)

    def _take(self, item: Event) -> None:
        if isinstance(item, Clock):
            self.clock = item
            if self.mode == "live":
                self.pace = Pace(item.rate)
        elif isinstance(item, End):
            self.end = (
                item if item.reason != "limit" or item.step == self.last else None
            )
        else:
            move = item.last_move()
            self._show(move.step, move.after, move)
        self.changed()

    def _show(self, step: int, pegs: Pegs, move: Move | None = None) -> None:
        self.step, self.pegs, self.move, self.end = step, pegs, move, None
        self._reached = max(self._reached, step)
        if self.mode != "paused":
            self._wanted = step
        self.changed()

    def _report(self, trouble: HanoiError | None) -> None:
        self.trouble = trouble
        self.changed()
