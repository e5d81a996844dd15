"""A live session: a move log and one schedule, which any number may subscribe to."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from hanoi_stream.errors import HanoiError
from hanoi_stream.live.live_stream import LiveStream
from hanoi_stream.live.sessions.schedule import Schedule
from hanoi_stream.live.sessions.timeline import Timeline
from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.stream.playhead import LogEnd
from hanoi_stream.stream.subscriber import Subscriber, locate
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import narrowed


class LiveSession(LiveStream):
    """A move log on a shared schedule. `log` is an error if it cannot be played."""

    def __init__(
        self,
        name: str,
        log: MoveLog | HanoiError,
        schedule: Schedule,
        now: Callable[[], float],
    ) -> None:
        super().__init__(name, schedule.timeline.id, schedule.timeline.created, now)
        self.log = log
        self.schedule = schedule

    @property
    def moves_made(self) -> int:
        return self.present() - self.timeline.first

    @property
    def is_broken(self) -> bool:
        return isinstance(self.log, HanoiError)

    @property
    def timeline(self) -> Timeline:
        return self.schedule.timeline

    def present(self) -> int:
        return self.schedule.step_at(self.now())

    def status(self) -> Fields:
        timeline, clock = self.timeline, self.schedule.clock_at(self.now())
        return {
            "name": self.name,
            "id": timeline.id,
            "disks": timeline.puzzle.disks,
            "first": timeline.first,
            "total": timeline.last,
            "step": clock.step if clock.paused else self.present(),
            "rate": clock.rate,
            "paused": clock.paused,
            "focus": clock.focus,
        }

    def pegs_at(self, step: int) -> Pegs | None:
        """Return the position at a step, or None if the session's file cannot tell."""
        if isinstance(self.log, HanoiError):
            return None
        try:
            return self.log.pegs_at(step)
        except HanoiError:
            return None

    def subscribe(self, subscription: Subscription) -> Subscriber:
        """Return a new subscriber. Raises a HanoiError."""
        if isinstance(self.log, HanoiError):
            raise copy(self.log)
        timeline, present = self.timeline, self.present()
        stream = narrowed(self.log.hello, timeline.first, timeline.last)
        stream = replace(stream, id=timeline.id, step=present, live=True, game=False)
        hello = locate(stream, self.log, subscription)
        if subscription.peek:
            ahead = LogEnd(lambda: min(self.present() + 1, timeline.last))
            return Subscriber(hello, self.log, ahead, subscription)
        subscriber = Subscriber(hello, self.log, self.schedule, subscription)
        needs_clock = subscription.linger or timeline.focus_at(self.now()) is not None
        if hello.step == present == timeline.last and not needs_clock:
            # Whoever joins at the very end has no use for a clock.
            subscriber.cursor = subscriber.cursor._replace(clock=timeline.clock)
        return subscriber

    def update(self, timeline: Timeline) -> None:
        if timeline != self.timeline:
            self.schedule.timeline = timeline
            self._wake()

    def close(self, reason: HanoiError) -> None:
        self.schedule.stop(self.now())
        super().close(reason)
