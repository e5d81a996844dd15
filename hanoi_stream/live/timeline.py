"""All that there is to store of a live session: what it plays, and when.

A timeline is a list of segments. Each says: from time `at`, the session stands at
`step`, and is paused or runs at `rate`. A change (pause, resume, step or rate) adds a
segment, and nothing else ever does. The present step and every move's delay are
computed from the segments, so any process that holds them sends the same events: a
restarted server, or another node of a cluster.

There are three kinds of segment:

- A running one makes a move every 1/rate seconds, until the next one begins.
- A paused one makes no move. Only the last segment can be of this kind, because a
  change replaces a segment that has made no move, and keeps its time in `waited`.
- A single step is a paused segment that has a successor. It makes one move, at `at`.

The first move of a segment also counts `waited` in its delay. That is how a pause gets
into a recording.

A change never alters a move that was due before it. The one exception is that changes
before the newest 1,000 are merged into one segment at their mean rate, which bounds the
size of a timeline.
"""

import math
import secrets
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.events import Clock, Hello

DEFAULT_RATE = 2.0
MAX_RATE = 1_000_000
MAX_SEGMENTS = 1002  # the newest 1,000 changes, what they changed, and the mean

_STEP, _AT = attrgetter("step"), attrgetter("at")

Trigger = Literal["subscriber", "restart"]
"""What starts a clock that stands still although nobody paused it."""


class Segment(NamedTuple):
    """At time `at` the session stands at `step`, as it has for `waited` seconds."""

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
    """A session from step `first` to step `last`. Changes return a new one."""

    id: str
    created: float
    puzzle: Puzzle
    first: int
    last: int
    segments: tuple[Segment, ...]
    waits_for: Trigger | None = None
    broadcast: Broadcast | None = None

    @classmethod
    def new(
        cls,
        log: Hello,
        part: Subscription,
        rate: float,
        paused: bool,
        now: float,
        broadcast: Broadcast | None = None,
    ) -> "Timeline":
        """For a part of a log. Unless `paused`, its first subscriber starts it."""
        first = part.first_step(log)
        last = part.last_step(replace(log, step=first))
        assert last is not None, "only a followed recording has no total"
        return cls(
            id=secrets.token_hex(8),
            created=now,
            puzzle=log.puzzle,
            first=first,
            last=last,
            segments=(Segment(first, now, rate, paused=True),),
            waits_for=None if paused else "subscriber",
            broadcast=broadcast,
        )

    # Reading

    @cached_property
    def clock(self) -> Clock:
        step, at, rate, paused, _ = self.segments[-1]
        return Clock(step, at, rate, paused)

    def step_at(self, time: float) -> int:
        index = bisect_right(self.segments, time, key=_AT) - 1
        if index < 0:
            return self.first
        segment = self.segments[index]
        if not segment.paused:
            moves = int((time - segment.at) * segment.rate)
            return min(segment.step + moves, self._end_of(index))
        if self._is_single_step(index):
            return self._end_of(index)
        return segment.step

    def due(self, step: int) -> float:
        """When the session reaches `step`: infinity while it is paused short of it."""
        index = bisect_left(self.segments, step, key=_STEP) - 1
        if index < 0:
            return self.created
        segment = self.segments[index]
        if self._is_single_step(index):
            return segment.at
        if segment.paused:
            return math.inf
        return segment.at + (step - segment.step) / segment.rate

    def delay_after(self, step: int) -> tuple[float, int]:
        """The delay of the move after `step`, and the last step that shares it."""
        index = bisect_right(self.segments, step, key=_STEP) - 1
        segment = self.segments[index]
        # The wait before a session's very first move is no part of it.
        if step == segment.step and step != self.first:
            if segment.paused:
                return segment.waited, step + 1
            if segment.waited:
                return segment.waited + 1 / segment.rate, step + 1
        return 1 / segment.rate, self._end_of(index)

    def _is_single_step(self, index: int) -> bool:
        return self.segments[index].paused and index + 1 < len(self.segments)

    def _end_of(self, index: int) -> int:
        """The last step that a segment can reach."""
        if index + 1 < len(self.segments):
            return self.segments[index + 1].step
        return self.last

    # Changing

    def paused(self, at: float) -> "Timeline":
        timeline = replace(self, waits_for=None)
        if self.clock.paused:
            return timeline
        return timeline._changed(at, self.clock.rate, paused=True)

    def resumed(self, at: float) -> "Timeline":
        if not self.clock.paused:
            return self
        timeline = replace(self, waits_for=None)
        return timeline._changed(at, self.clock.rate, paused=False)

    def stepped(self, at: float) -> "Timeline":
        timeline = replace(self, waits_for=None)
        timeline = timeline._changed(at, self.clock.rate, paused=True)
        step, at, rate, _ = timeline.clock
        if step == self.last:
            return timeline
        return timeline._with(*timeline.segments, Segment(step + 1, at, rate, True))

    def at_rate(self, at: float, rate: float) -> "Timeline":
        if rate == self.clock.rate:
            return self
        return self._changed(at, rate, self.clock.paused)

    def held(self, at: float) -> "Timeline":
        """Paused for a shutdown, to go on when the server is back."""
        if self.clock.paused:
            return self
        return replace(self.paused(at), waits_for="restart")

    def released(self, at: float, by: Trigger) -> "Timeline":
        if self.waits_for != by:
            return self
        return self.resumed(at)

    def _changed(self, at: float, rate: float, paused: bool) -> "Timeline":
        *earlier, latest = self.segments
        at = max(at, latest.at)
        step = self.step_at(at)
        if step == latest.step:
            waited = latest.waited + at - latest.at
        else:
            waited = max(0.0, at - self.due(step))
            earlier.append(latest)
        return self._with(*earlier, Segment(step, at, rate, paused, waited))

    def _with(self, *segments: Segment) -> "Timeline":
        timeline = replace(self, segments=segments)
        if len(segments) <= MAX_SEGMENTS:
            return timeline
        oldest, _, *kept = segments
        moves = kept[0].step - oldest.step
        mean_rate = moves / timeline._seconds_until(kept[0].step)
        mean = Segment(oldest.step, oldest.at, mean_rate, paused=False)
        return replace(self, segments=(mean, *kept))

    def _seconds_until(self, until: int) -> float:
        """The sum of the delays up to the step at which a segment begins."""
        seconds, step = 0.0, self.first
        while step < until:
            delay, last = self.delay_after(step)
            seconds += (last - step) * delay
            step = last
        return seconds
