"""A source is whatever can be subscribed to: a move log here, or a server's URL.

The recorder, the printer, the terminal viewer and the Python API all read sources.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import anyio
from anyio.lowlevel import checkpoint

from hanoi_stream.stream.log import MoveLog
from hanoi_stream.stream.playhead import UNPACED, Pace
from hanoi_stream.stream.subscriber import Event, Subscriber, subscribe
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.events import Hello


class Feed(NamedTuple):
    """An open source. Its events stop after an End, or raise a HanoiError.

    No span in them is longer than a block.
    """

    hello: Hello
    events: AsyncIterator[Event]


class Source(Protocol):
    def open(self, subscription: Subscription) -> AbstractAsyncContextManager[Feed]: ...


@dataclass(frozen=True)
class LogSource:
    """A move log, played at a pace."""

    title: str
    log: MoveLog
    pace: Pace = UNPACED

    def paced(self, pace: Pace) -> "LogSource":
        return replace(self, pace=pace)

    @asynccontextmanager
    async def open(self, subscription: Subscription) -> AsyncIterator[Feed]:
        now = anyio.current_time
        subscriber = subscribe(self.log, self.pace, subscription, now())
        yield Feed(subscriber.hello, follow(subscriber, now, anyio.sleep_until))


async def follow(
    subscriber: Subscriber,
    now: Callable[[], float],
    wait_until: Callable[[float], Awaitable[None]],
) -> AsyncIterator[Event]:
    """Drive a subscriber within this process."""
    while not subscriber.finished:
        update = subscriber.poll(now())
        subscriber.advance(update)
        if update.event:
            yield update.event
            await checkpoint()  # an unpaced stream would never let other tasks run
        else:
            await wait_until(update.ask_again)
