"""One loop sends a live session's news to all subscribers who have caught up.

Waking a task for each subscriber and move would cost more than the write itself. So a
subscriber's task joins its session's `Fanout` and sleeps, and the fan-out's loop drives
the subscriber in its place. Subscribers who have caught up have equal cursors. The loop
therefore polls one of them, frames the answer once, and offers those bytes to each.

The loop takes no turns, which is why a class is never late behind other work. In return
it does only what is cheap. It hands a subscriber back to its own task as soon as

- its socket is full, or it is more than a few moves behind;
- too many others have already needed frames of their own in this pass;
- polling or framing fails, so that it fails again in that task, which reports it;
- or its stream has ended.

The task catches up in turns, and then joins again.
"""

import asyncio
import math
from dataclasses import dataclass, field

import anyio
from anyio.abc import TaskGroup

from hanoi_stream.live.live_stream import LiveStream
from hanoi_stream.server.delivery import Delivery
from hanoi_stream.stream.subscriber import Update

MOST_MOVES = 64
MOST_VARIANTS = 16


@dataclass
class _Pass:
    """What one pass over the members has worked out so far."""

    now: float
    answers: dict[object, tuple[Update, bytes] | None] = field(default_factory=dict)
    variants: set[object] = field(default_factory=set)


class Fanout:
    """Serves a session's caught-up subscribers, by one loop while there are any."""

    def __init__(self, session: LiveStream, tasks: TaskGroup) -> None:
        self._session = session
        self._tasks = tasks
        self._members: dict[Delivery, asyncio.Future[None]] = {}
        self._running = False
        self._sleep = anyio.CancelScope()

    async def join(self, delivery: Delivery) -> None:
        """Be served by the loop, until it hands the subscriber back."""
        delivery.ask_again = -math.inf  # the session may have changed since its poll
        handed_back = asyncio.get_running_loop().create_future()
        self._members[delivery] = handed_back
        self._sleep.cancel()
        if not self._running:
            self._running = True
            self._tasks.start_soon(self._run)
        try:
            await handed_back
        finally:
            self._members.pop(delivery, None)

    async def _run(self) -> None:
        session = self._session
        changes = None
        while self._members and not session.closed:
            changed, changes = session.changes != changes, session.changes
            ask_again = self._serve_members(session.now(), poll_all=changed)
            with anyio.CancelScope() as self._sleep:
                await session.wait(ask_again)
        self._running = False
        self._hand_back(list(self._members))

    def _serve_members(self, now: float, *, poll_all: bool) -> float:
        """Send each member what is due, and return when to do so again."""
        this_pass = _Pass(now)
        answers = this_pass.answers
        leaving = []
        ask_again = math.inf
        for delivery in self._members:
            if poll_all or delivery.ask_again <= now:
                subscriber = delivery.subscriber
                key = subscriber.cursor, delivery.format
                if key not in answers:
                    answers[key] = _answer(delivery, this_pass)
                answer = answers[key]
                if not answer or not delivery.send(*answer) or subscriber.finished:
                    leaving.append(delivery)
                    continue
            if delivery.ask_again < ask_again:
                ask_again = delivery.ask_again
        self._hand_back(leaving)
        return ask_again

    def _hand_back(self, deliveries: list[Delivery]) -> None:
        for delivery in deliveries:
            handed_back = self._members.pop(delivery)
            if not handed_back.done():
                handed_back.set_result(None)


def _answer(delivery: Delivery, this_pass: _Pass) -> tuple[Update, bytes] | None:
    """A subscriber's update and its frames, or None to leave it to its own task."""
    try:
        return _cheap_answer(delivery, this_pass)
    except Exception:
        return None


def _cheap_answer(delivery: Delivery, this_pass: _Pass) -> tuple[Update, bytes] | None:
    update = delivery.subscriber.poll(this_pass.now)
    if update.moves + update.backlog > MOST_MOVES:
        return None
    if update.moves:
        variant = update.cursor.step, update.moves, delivery.format
        variants = this_pass.variants
        if variant not in variants and len(variants) >= MOST_VARIANTS:
            return None
        variants.add(variant)
    return update, delivery.frame(update.event)
