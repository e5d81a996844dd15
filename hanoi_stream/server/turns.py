"""Costly work takes turns, so that the event loop stays quick for everybody else.

One pass of the event loop runs every task that is ready. With 300 busy subscribers, a
pass would take 300 times as long as one of them works, and a class or a presenter would
wait that long at each `await`. So only one turn is granted for each pass, and a turn
is short. Live fan-out and control take no turns, and are delayed by one at the most.

The next turn goes to the task that has had the least time, as in a fair scheduler. If
the core cannot keep up, the costly streams fall behind and the light ones do not.
"""

import asyncio
import heapq
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from weakref import WeakKeyDictionary

TURN_SECONDS = 0.001
_HEAD_START = 0.002
_MOST_CHARGED = 0.005
_LONG_TURN = 0.01
_REST_SHARE = 0.25


class Turns:
    """Shares the event loop among costly tasks.

    `clock` must be finer than the event loop's, which on Windows ticks in 16 ms.
    """

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._taken = False
        self._queue: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._time_had: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        self._front = 0.0

    @property
    def is_busy(self) -> bool:
        """Whether a task that asks now has to wait."""
        return self._taken

    @asynccontextmanager
    async def take(self) -> AsyncIterator[Callable[[], bool]]:
        """Yields a function that says if the turn is over. Await nothing within it."""
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        # A new or idle task gets a head start, but cannot save up more than that.
        time_had = max(self._time_had.get(task, 0.0), self._front - _HEAD_START)
        if self._taken:
            await self._wait_in_queue(time_had)
        self._taken = True
        self._front = max(self._front, time_had)
        began = self._clock()
        try:
            yield lambda: self._clock() > began + TURN_SECONDS
        finally:
            seconds = self._clock() - began
            # A pause of the whole process is not this task's fault. Charged in full,
            # it would keep the task waiting until each other one has had as much.
            self._time_had[task] = time_had + min(seconds, _MOST_CHARGED)
            if seconds < _LONG_TURN:
                loop.call_soon(self._grant_next)
            else:
                # Some work cannot be cut short. Let the others catch up after it.
                loop.call_later(seconds * _REST_SHARE, self._grant_next)

    async def _wait_in_queue(self, time_had: float) -> None:
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, (time_had, next(self._arrivals), granted))
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():
                self._grant_next()  # this task had the turn, and will not use it
            raise

    def _grant_next(self) -> None:
        while self._queue:
            _, _, granted = heapq.heappop(self._queue)
            if not granted.cancelled():
                granted.set_result(None)
                return
        self._taken = False
