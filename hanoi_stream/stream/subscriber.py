"""A subscriber: a cursor on a move log, never a queue of moves.

This is the one place that decides what a stream sends. It does no I/O and reads no
clock. Whoever drives it repeats three steps:

1. `poll` it with the time. It returns an `Update`. Polling twice does no harm.
2. Send the update's event, if there is one, and then `advance` the subscriber.
3. Poll again at the update's `ask_again`, or sooner if the playhead is changed.

A driver whose socket is full simply does not poll. The subscriber then falls behind,
and catches up later a block at a time; nothing piles up for it meanwhile.

All that a subscriber remembers is its `Cursor`. Subscribers of one playhead who have
equal cursors get equal updates, so a crowd needs one poll between them.

Each poll applies these rules, and the first that has something to say wins:

- A clock that the subscriber has not seen goes first, however far behind it is.
- A subscriber who stands beyond the playhead waits for it.
- At the limit or the log's last step, the stream ends. One who lingers in a live
  session waits at its last step instead, for the presenter may go back.
- The moves that are due go out, up to the end of their block.
- With `fps`, only the latest of them goes out, at most once a frame.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Damaged
from hanoi_stream.puzzle.spans import BLOCK, MoveSpan
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.stream.playhead import Pace, Pacer, Playhead
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.events import Clock, End, Hello

TICK = 0.002
"""The shortest wait. Moves that fall due within it travel together."""

Event = MoveSpan | Clock | End


class Cursor(NamedTuple):
    """The `step` and `clock` that were sent, and the step at which `limit` ends it.

    With `fps`, no move is sent before `next_frame`, and skipping stops at `skip_until`.
    """

    step: int
    clock: Clock | None
    limit: int | None
    fps: float | None
    lingers: bool
    next_frame: float = -math.inf
    skip_until: float = math.inf


class Update(NamedTuple):
    """`event` holds so many `moves`, and `backlog` more are due after them."""

    event: Event | None
    cursor: Cursor
    ask_again: float
    moves: int = 0
    backlog: int = 0


class Subscriber:
    """A cursor that starts where `hello`, the first event of its stream, says."""

    def __init__(
        self, hello: Hello, log: MoveLog, playhead: Playhead, subscription: Subscription
    ) -> None:
        self.hello = hello
        self.finished = False
        self.block_size: Callable[[MoveSpan], int] = lambda span: BLOCK
        limit = subscription.limit_step(hello)
        lingers = subscription.linger and playhead.clock is not None
        self.cursor = Cursor(hello.step, None, limit, subscription.fps, lingers)
        self._last_step = subscription.last_step(hello)
        self._log = log
        self._playhead = playhead

    @property
    def has_latest_clock(self) -> bool:
        """Whether it has been sent the clock's last change."""
        return self.cursor.clock == self._playhead.clock

    def poll(self, now: float) -> Update:
        """Return what is due at `now`. Raises Damaged when it comes to damage."""
        cursor, playhead = self.cursor, self._playhead
        clock = playhead.clock
        if clock != cursor.clock:
            return Update(playhead.clock_at(now), cursor._replace(clock=clock), now)
        if playhead.step_at(now) < cursor.step:
            return self._wait(now, playhead.due(cursor.step))

        upcoming = self._read(cursor.step)
        if upcoming is None:
            return self._wait(now, now + self._log.poll_seconds)
        if (
            isinstance(upcoming, End)
            and cursor.lingers
            and cursor.step == self.hello.total
        ):
            return self._wait(now, math.inf)
        if isinstance(upcoming, End):
            return Update(upcoming, cursor, now)

        span = playhead.cue(upcoming)
        reached = self._reached(now)
        if reached == cursor.step or now < cursor.next_frame:
            return self._wait(now, playhead.due(cursor.step + 1))
        if cursor.fps:
            return self._send_latest(span, reached, now, 1 / cursor.fps)
        return self._send_block(span, reached, now)

    def advance(self, update: Update) -> None:
        """Say that the update's event was sent."""
        self.cursor = update.cursor
        self.finished = isinstance(update.event, End)

    def _wait(self, now: float, until: float) -> Update:
        return Update(None, self.cursor, max(until, self.cursor.next_frame, now + TICK))

    def _send_block(self, span: MoveSpan, reached: int, now: float) -> Update:
        until = min(reached, span.block_end(self.block_size(span)))
        ask_again = now
        if until == reached < span.last_step and until != self._last_step:
            ask_again = max(self._playhead.due(until + 1), now + TICK)
        cursor = Cursor(until, *self.cursor[1:])
        block = span.cut(span.step, until)
        return Update(block, cursor, ask_again, block.count, backlog=reached - until)

    def _send_latest(
        self, span: MoveSpan, reached: int, now: float, frame_time: float
    ) -> Update:
        # Skipping is bounded, or a log that is slow to read would freeze the picture.
        skip_until = min(self.cursor.skip_until, now + frame_time)
        if now < skip_until and reached >= span.last_step:
            later = max(span.last_step, reached - 1)
            if self._has_due_move(later, now):
                cursor = self.cursor._replace(step=later, skip_until=skip_until)
                return Update(None, cursor, now)
        latest = min(reached, span.last_step)
        cursor = self.cursor._replace(
            step=latest, next_frame=now + frame_time, skip_until=math.inf
        )
        return Update(span.cut(latest - 1, latest), cursor, now, moves=1)

    def _has_due_move(self, step: int, now: float) -> bool:
        """Whether a move after `step` can be sent now."""
        try:
            upcoming = self._read(step)
        except Damaged:
            return False  # the last good move goes first; a later poll raises this
        if not isinstance(upcoming, MoveSpan):
            return False
        self._playhead.cue(upcoming)
        return self._reached(now) > step

    def _reached(self, now: float) -> int:
        """The last step that is both due and wanted."""
        step = self._playhead.step_at(now)
        if self._last_step is None:
            return step
        return min(step, self._last_step)

    def _read(self, step: int) -> MoveSpan | End | None:
        if step == self._last_step:
            return self._end(step)
        found = self._log.read(step)
        total = self.hello.total
        if isinstance(found, End) and total is not None:
            raise Damaged(f"the moves were cut short at step {step} of {total}")
        return found

    def _end(self, step: int) -> End:
        """The log's own End if the stream has reached that, or else `limit`."""
        if step == self._log.hello.total:
            try:
                found = self._log.read(step)
                if isinstance(found, End):
                    return found
            except Damaged:
                # Damage behind the last wanted move is not this subscriber's trouble.
                if step != self.cursor.limit:
                    raise
        return End(step, "limit")


def locate(stream: Hello, log: MoveLog, subscription: Subscription) -> Hello:
    """A stream's hello, moved to where a subscription starts.

    Raises Replaced, BadRequest or Damaged.
    """
    step = subscription.first_step(stream)
    return replace(log.as_it_stands(stream), step=step, pegs=log.pegs_at(step))


def subscribe(
    log: MoveLog, pace: Pace, subscription: Subscription, now: float
) -> Subscriber:
    """A subscriber with a playhead of its own. Raises as `locate` does."""
    if subscription.fps and pace.rate == 0:
        raise BadRequest("fps needs a paced stream; give a rate above 0")
    hello = locate(log.hello, log, subscription)
    return Subscriber(hello, log, Pacer(pace, hello.step, now), subscription)
