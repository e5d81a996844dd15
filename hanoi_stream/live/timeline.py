"""All that there is to store of a live session: what is played, and when each move is due.

A timeline is immutable and changes only when somebody pauses, resumes, steps or sets the rate.
The present step and every move's delay follow from it, so any process that holds it sends the
same events.
"""

import math
import secrets
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal, NamedTuple

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.source import Subscription
from hanoi_stream.wire.events import Clock, Hello

DEFAULT_RATE, MAX_RATE = 2.0, 1_000_000
MAX_SEGMENTS = (
    1002  # the newest 1,000 changes, what they changed, and the mean of all before
)

_STEP, _AT = attrgetter("step"), attrgetter("at")


class Segment(NamedTuple):
    """From time `at` the session stands at `step`, where it has been for `waited` seconds.

    A paused segment whose successor is a step further on is a presenter's single step.
    """

    step: int
    at: float
    rate: float
    paused: bool
    waited: float = 0.0


class Broadcast(NamedTuple):
    """The file that a session plays, the id of the run in it, and how to read it."""

    path: str
    id: str
    first_peg: int | None = None


@dataclass(frozen=True)
class Timeline:
    """The session runs from step `first` to step `last`."""

    id: str
    created: float
    puzzle: Puzzle
    first: int
    last: int
    segments: tuple[Segment, ...]
    waits_for: Literal["subscriber", "restart"] | None = None
    broadcast: Broadcast | None = None

    @classmethod
    def new(
        cls,
        track: Hello,
        window: Subscription,
        rate: float,
        paused: bool,
        now: float,
        broadcast: Broadcast | None = None,
    ) -> "Timeline":
        first = window.locate(track)
        last = window.last(replace(track, step=first))
        assert last is not None, "only a followed recording has no total"
        segments = (Segment(first, now, rate, paused=True),)
        waits_for: Literal["subscriber"] | None = None if paused else "subscriber"
        return cls(
            secrets.token_hex(8),
            now,
            track.puzzle,
            first,
            last,
            segments,
            waits_for,
            broadcast,
        )

    @property
    def clock(self) -> Clock:
        return Clock(*self.segments[-1][:4])

    def step_at(self, time: float) -> int:
        index = bisect_right(self.segments, time, key=_AT) - 1
        if index < 0:
            return self.first
        segment = self.segments[index]
        if segment.paused:
            return segment.step if segment is self.segments[-1] else self._reach(index)
        return min(
            self._reach(index), segment.step + int((time - segment.at) * segment.rate)
        )

    def due(self, step: int) -> float:
        """The time at which the session reaches `step`; infinity while it is paused short of that."""
        index = bisect_left(self.segments, step, key=_STEP) - 1
        if index < 0:
            return self.created
        segment = self.segments[index]
        if segment.paused:
            return math.inf if segment is self.segments[-1] else segment.at
        return segment.at + (step - segment.step) / segment.rate

    def delays(self, since: int, until: int) -> Iterator[tuple[int, int, float]]:
        """A range of steps, cut into ranges whose moves share a delay."""
        while since < until:
            index = bisect_right(self.segments, since, key=_STEP) - 1
            step, _, rate, paused, waited = self.segments[index]
            if since == step and step != self.first and (waited or paused):
                stop, delay = since + 1, waited + (0 if paused else 1 / rate)
            else:
                stop, delay = min(until, self._reach(index)), 1 / rate
            yield since, stop, delay
            since = stop

    def paused(self, at: float) -> "Timeline":
        return replace(
            self if self.clock.paused else self._then(at, paused=True), waits_for=None
        )

    def resumed(self, at: float) -> "Timeline":
        return (
            replace(self._then(at, paused=False), waits_for=None)
            if self.clock.paused
            else self
        )

    def stepped(self, at: float) -> "Timeline":
        held = replace(self._then(at, paused=True), waits_for=None)
        if held.clock.step == self.last:
            return held
        return held._with(
            *held.segments,
            Segment(held.clock.step + 1, held.clock.at, self.clock.rate, True),
        )

    def at_rate(self, at: float, rate: float) -> "Timeline":
        return (
            self if rate == self.clock.rate else self._then(at, self.clock.paused, rate)
        )

    def held(self, at: float) -> "Timeline":
        """Paused for a shutdown, to go on when the server is back."""
        return (
            self if self.clock.paused else replace(self.paused(at), waits_for="restart")
        )

    def released(self, at: float, by: Literal["subscriber", "restart"]) -> "Timeline":
        return self.resumed(at) if self.waits_for == by else self

    def _reach(self, index: int) -> int:
        return (
            self.segments[index + 1].step
            if index + 1 < len(self.segments)
            else self.last
        )

    def _then(self, at: float, paused: bool, rate: float | None = None) -> "Timeline":
        *earlier, latest = self.segments
        at = max(at, latest.at)
        step = self.step_at(at)
        if (
            step == latest.step
        ):  # no move was made in it, so its time is all that counts
            waited = latest.waited + at - latest.at
        else:
            waited = max(0.0, at - self.due(step))
            earlier.append(latest)
        return self._with(
            *earlier, Segment(step, at, rate or latest.rate, paused, waited)
        )

    def _with(self, *segments: Segment) -> "Timeline":
        timeline = replace(self, segments=segments)
        if len(segments) <= MAX_SEGMENTS:
            return timeline
        oldest, _, *rest = segments
        seconds = sum(
            (b - a) * delay
            for a, b, delay in timeline.delays(oldest.step, rest[0].step)
        )
        mean_rate = (rest[0].step - oldest.step) / seconds
        return replace(
            self, segments=(Segment(oldest.step, oldest.at, mean_rate, False), *rest)
        )
