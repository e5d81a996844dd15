"""A live session's playhead: its timeline, read no further than is certain."""

import math
from collections.abc import Callable

from hanoi_stream.live.sessions.timeline import Timeline
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.wire.events import Clock


class Schedule:
    """A live session's playhead.

    A move that was sent cannot be taken back, so three times hold the playhead up.

    - `changing_at`: a change that is being stored will take effect then.
    - `known_until()`: after it, another node may have made a change that is not known.
    - `stopped_at`: the session was closed then.
    """

    def __init__(self, timeline: Timeline, known_until: Callable[[], float]) -> None:
        self.timeline = timeline
        self.changing_at = math.inf
        self.stopped_at = math.inf
        self._known_until = known_until

    @property
    def clock(self) -> Clock:
        return self.timeline.clock

    def clock_at(self, now: float) -> Clock:
        focus, illegal = (
            self.timeline.focus_at(now),
            self.timeline.shows_illegal_at(now),
        )
        return self.clock._replace(focus=focus, illegal=illegal)

    def cue(self, span: MoveSpan) -> MoveSpan:
        """Return the first of these moves, with the session's delay for their own."""
        delay, last_step = self.timeline.delay_after(span.step)
        return span.cut(span.step, min(span.last_step, last_step), delay)

    def step_at(self, now: float) -> int:
        certain = min(now, self.changing_at, self.stopped_at, self._known_until())
        return self.timeline.step_at(certain)

    def due(self, step: int) -> float:
        return self.timeline.due(step)

    def stop(self, now: float) -> None:
        self.stopped_at = min(now, self.stopped_at, self._known_until())
