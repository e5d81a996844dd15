"""A server's stream as a source. It checks all that comes, and reconnects for a bounded time."""

import logging
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from urllib.parse import SplitResult, parse_qsl, urlencode

import anyio
from websockets.asyncio.client import ClientConnection

from hanoi_stream.client.socket import QUIET_SECONDS, dial, hang_up, public_url, receive
from hanoi_stream.errors import Damaged, HanoiError, Replaced, Unavailable
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Feed, Item, Subscription
from hanoi_stream.wire.codec import Fields, unpack_all
from hanoi_stream.wire.events import (
    End,
    Hello,
    read_clock,
    read_end,
    read_error,
    read_hello,
)
from hanoi_stream.wire.referee import Validator
from hanoi_stream.wire.runs import runs_of

log = logging.getLogger(__name__)

RETRY_FOR = 60.0
_FIRST_RETRY_FOR = (
    2.0  # a server that was never there is likelier a wrong address than a restart
)
_LONGEST_PAUSE = 1.0
_BATCH = 4096
_KNOWN = ("hello", "move", "clock", "end", "error")


def _log_link(trouble: Unavailable | None) -> None:
    log.warning(f"{trouble}; trying again" if trouble else "connected again")


@dataclass(frozen=True)
class Remote:
    """`on_link` is told why the connection was lost, and None when it is back."""

    url: SplitResult
    retry_for: float = RETRY_FOR
    on_link: Callable[[Unavailable | None], None] = _log_link

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.url.query, keep_blank_values=True))

    def asking(self, **parameters: object) -> "Remote":
        """With these query parameters set, or removed where None."""
        query = {
            key: value
            for key, value in {**self.query, **parameters}.items()
            if value is not None
        }
        return replace(self, url=self.url._replace(query=urlencode(query)))

    @property
    def pace(self) -> Pace:
        return Pace.checked(*map(self.query.get, ("rate", "speed", "max_wait")))

    def paced(self, pace: Pace) -> "Remote":
        return self.asking(
            rate=pace.rate, speed=pace.speed if pace.rate is None else None
        )

    @asynccontextmanager
    async def open(self, window: Subscription) -> AsyncIterator[Feed]:
        subscription = _Subscription(self, window)
        try:
            hello = await subscription.connect(
                window, min(_FIRST_RETRY_FOR, self.retry_for)
            )
            yield Feed(hello, subscription.items(hello))
        finally:
            await subscription.close()


class _Subscription:
    def __init__(self, remote: Remote, window: Subscription) -> None:
        self._remote, self._window = remote, window
        self._socket: ClientConnection | None = None

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await hang_up(socket)

    async def connect(self, window: Subscription, patience: float) -> Hello:
        url = self._remote.asking(
            **asdict(window), batch=_BATCH, encoding=None, stack=None
        ).url
        deadline, pause = anyio.current_time() + patience, 0.05
        while True:
            try:
                self._socket = await dial(url)
                with anyio.move_on_after(QUIET_SECONDS):
                    return await self._hello(window)
                raise Unavailable(f"{public_url(url)} sent no hello; check the address")
            except Unavailable:
                await self.close()
                if anyio.current_time() >= deadline:
                    raise
            # The jitter keeps an audience from coming back all at once.
            await anyio.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _hello(self, window: Subscription) -> Hello:
        events: list[Fields] = []
        try:
            while not events:
                events.extend(
                    e
                    for e in unpack_all(await self._message())
                    if e.get("type") in _KNOWN
                )
            if events[0]["type"] == "error":
                refusal = read_error(events[0])
            else:
                hello = read_hello(events[0])
                if window.locate(hello) != hello.step:
                    raise Damaged(
                        f"it starts at step {hello.step}, not at the one asked for"
                    )
                return hello
        except Damaged as error:
            raise self._blamed(error) from None
        raise refusal

    async def items(self, hello: Hello) -> AsyncIterator[Item]:
        referee = Validator(
            hello.puzzle, hello.step, hello.pegs, skipping=bool(self._window.fps)
        )
        stop = self._window.stop(hello)
        deadline = None
        while True:
            connected, step = anyio.current_time(), referee.step
            try:
                while True:
                    for item in await self._next(referee):
                        if isinstance(item, HanoiError):
                            raise item
                        yield item
                        if isinstance(item, End):
                            return
            except Unavailable as trouble:
                self._remote.on_link(trouble)
                await self.close()
            # A server that greets and drops at once, over and over, does not renew our patience.
            now = anyio.current_time()
            if (
                deadline is None
                or referee.step > step
                or now - connected > 2 * _LONGEST_PAUSE
            ):
                deadline = now + self._remote.retry_for
            else:
                await anyio.sleep(_LONGEST_PAUSE / 4)
            limit = None if stop is None else max(0, stop - referee.step)
            await self._reconnect(
                Subscription(referee.step, limit, hello.id, self._window.fps),
                referee,
                deadline,
            )

    async def _reconnect(
        self, window: Subscription, referee: Validator, deadline: float
    ) -> None:
        try:
            if (patience := deadline - anyio.current_time()) <= 0:
                raise Unavailable("the connection does not last")
            hello = await self.connect(window, patience)
        except Unavailable as trouble:
            seconds = self._remote.retry_for
            raise Unavailable(
                f"gave up at step {referee.step} after {seconds:g} s: {trouble}"
            ) from None
        if hello.pegs != referee.pegs:
            raise Replaced(
                f"the server came back with another position at step {referee.step}"
            )
        self._remote.on_link(None)

    async def _next(self, referee: Validator) -> list[Item | HanoiError]:
        """What one message holds, the server's own `error` included."""
        items: list[Item | HanoiError] = []
        try:
            message = await self._message()
            if run := referee.admit_shortest(message):
                return [run]
            for kind, events in groupby(
                unpack_all(message), lambda fields: fields.get("type")
            ):
                if kind == "move":
                    items += runs_of(map(referee.admit_move, events))
                elif kind == "clock":
                    items += map(read_clock, events)
                elif kind == "end":
                    items.append(referee.admit_end(read_end(next(events))))
                elif kind == "error":
                    items.append(read_error(next(events)))
        except Damaged as error:
            items.append(self._blamed(error))
        return items

    async def _message(self) -> bytes:
        assert self._socket
        message = await receive(self._socket)
        if isinstance(message, str):
            raise Damaged("a message is text, not msgpack")
        return message

    def _blamed(self, error: Damaged) -> Damaged:
        return Damaged(
            f"{public_url(self._remote.url)} sent a malformed stream: {error}"
        )
