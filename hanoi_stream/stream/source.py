"""A source opens at a window of steps to a `hello`, then runs of moves, then an `end`.

A solve, a recording, a move list, a live session and a URL are all sources. The server, the
recorder, the printer and the viewer know nothing else.
"""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from hanoi_stream.errors import Replaced, short_repr
from hanoi_stream.puzzle.rules import MAX_STEP
from hanoi_stream.puzzle.solver import check_step
from hanoi_stream.wire.events import Clock, End, Hello
from hanoi_stream.wire.numbers import parse_float, parse_int
from hanoi_stream.wire.runs import Run

MAX_FPS = 1000

Item = Run | Clock | End
Since = int | Literal["first"] | None


@dataclass(frozen=True, slots=True)
class Subscription:
    """The part of a stream that a subscriber wants. A `since` of None is the source's present."""

    since: Since = None
    limit: int | None = None
    id: str | None = None
    fps: float | None = None

    @classmethod
    def checked(
        cls,
        since: object = None,
        limit: object = None,
        id: str | None = None,
        fps: object = None,
    ) -> "Subscription":
        """From numbers or text. Raises BadRequest."""
        return cls(
            None
            if since is None
            else "first"
            if since == "first"
            else parse_int("since", since),
            None if limit is None else parse_int("limit", limit),
            id,
            None if fps is None else parse_float("fps", fps, high=MAX_FPS),
        )

    def locate(self, stream: Hello) -> int:
        """The step to start from, in a stream that stands at `stream.step`. Raises Replaced, BadRequest."""
        if self.id not in (None, stream.id):
            raise Replaced(
                f"this stream is run {stream.id}, not run {short_repr(self.id)}; start anew without id"
            )
        if self.since is None:
            return stream.step
        if self.since == "first":
            return stream.first
        check_step(
            "since",
            self.since,
            stream.first,
            MAX_STEP if stream.total is None else stream.total,
        )
        return self.since

    def stop(self, hello: Hello) -> int | None:
        """The step at which `limit` cuts the stream short, or None if it does not."""
        if self.limit is None or (
            hello.total is not None and hello.step + self.limit >= hello.total
        ):
            return None
        return hello.step + self.limit

    def last(self, hello: Hello) -> int | None:
        """The last step that will be sent, if that is known."""
        stop = self.stop(hello)
        return hello.total if stop is None else stop

    def count(self, hello: Hello) -> int | None:
        """How many moves will be sent, if that is known."""
        last = self.last(hello)
        return None if last is None or self.fps else last - hello.step


class Feed(NamedTuple):
    """An open source. Its items end with an End, or raise a HanoiError."""

    hello: Hello
    items: AsyncIterator[Item]


class Source(Protocol):
    def open(self, window: Subscription) -> AbstractAsyncContextManager[Feed]: ...
