"""A playhead says how far a move log may be read at a given time.

A live session has one playhead for everybody: its schedule, or in a game the log's end.
Any other stream has a `Pacer` of its own. A playhead reads no clock; it is told the
time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from hanoi_stream.errors import BadRequest
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.stream.log import delay_at
from hanoi_stream.wire.events import Clock
from hanoi_stream.wire.values import parse_float

MAX_WAIT = 5.0


class Playhead(Protocol):
    @property
    def clock(self) -> Clock | None:
        """The pace as it was last set, if subscribers are told of it."""

    def clock_at(self, now: float) -> Clock | None:
        """The clock as subscribers are told it at the time `now`."""

    def cue(self, span: MoveSpan) -> MoveSpan:
        """Take the log's next moves. Returns the first of them, as they are played."""

    def step_at(self, now: float) -> int:
        """The last step that is due."""

    def due(self, step: int) -> float:
        """When `step` will be due, unless something changes. It may be infinity."""


@dataclass(frozen=True, slots=True)
class Pace:
    """`rate` moves a second (0: no waiting), or else the moves' delays at `speed`."""

    rate: float | None = None
    speed: float = 1.0
    max_wait: float = MAX_WAIT

    @classmethod
    def parse(
        cls, rate: object = None, speed: object = None, max_wait: object = None
    ) -> "Pace":
        """From numbers or text. Raises BadRequest."""
        if rate is not None and speed is not None:
            raise BadRequest("give speed or rate, not both")
        if rate is not None:
            rate = parse_float("rate", rate, zero=True)
        if speed is None:
            speed = 1.0
        if max_wait is None:
            max_wait = MAX_WAIT
        return cls(
            rate,
            parse_float("speed", speed),
            parse_float("max_wait", max_wait, zero=True),
        )

    def wait(self, delay: float) -> float:
        """The seconds to wait for a move that has this delay."""
        if self.rate is not None:
            return delay_at(self.rate)
        if self.max_wait:
            delay = min(delay, self.max_wait)
        return delay / self.speed


UNPACED = Pace(rate=0)


class Pacer:
    """One subscriber's own playhead, which stands at `step` at the time `now`.

    It knows only the span that was cued last. Each span begins when the one before was
    due to end, not when it was sent, so lateness never adds up.
    """

    clock = None

    def __init__(self, pace: Pace, step: int, now: float) -> None:
        self._pace = pace
        self._first_step = self._last_step = step
        self._began = now
        self._wait = 0.0

    def clock_at(self, now: float) -> None:
        return None

    def cue(self, span: MoveSpan) -> MoveSpan:
        is_new = span.step >= self._last_step
        if is_new:
            self._began = self.due(self._last_step)
            self._first_step, self._last_step = span.step, span.last_step
            self._wait = self._pace.wait(span.delay)
        return span

    def step_at(self, now: float) -> int:
        if not self._wait or now >= self.due(self._last_step):
            return self._last_step
        moves = int((now - self._began) / self._wait)
        return min(self._last_step, self._first_step + moves)

    def due(self, step: int) -> float:
        return self._began + (step - self._first_step) * self._wait


class LogEnd:
    """A game's playhead: each move is due as soon as it is in the log."""

    clock = None

    def __init__(self, last_step: Callable[[], int]) -> None:
        self._last_step = last_step

    def clock_at(self, now: float) -> None:
        return None

    def cue(self, span: MoveSpan) -> MoveSpan:
        return span

    def step_at(self, now: float) -> int:
        return self._last_step()

    def due(self, step: int) -> float:
        return -math.inf if step <= self._last_step() else math.inf
