"""The part of a stream that somebody asks for."""

from dataclasses import dataclass
from typing import Literal

from hanoi_stream.errors import Replaced, short_repr
from hanoi_stream.puzzle.rules import MAX_STEP
from hanoi_stream.puzzle.solver import check_step
from hanoi_stream.wire.events import Hello
from hanoi_stream.wire.values import parse_float, parse_int

MAX_FPS = 1000

Since = int | Literal["first"] | None
"""The step to start from. None is wherever the stream stands."""


@dataclass(frozen=True, slots=True)
class Subscription:
    """In a live session, one that will `linger` gets clocks in place of the end.

    One that may `peek` is sent the move after the present, too.
    """

    since: Since = None
    limit: int | None = None
    id: str | None = None
    fps: float | None = None
    linger: bool = False
    peek: bool = False

    @classmethod
    def parse(
        cls,
        since: object = None,
        limit: object = None,
        id: str | None = None,
        fps: object = None,
    ) -> "Subscription":
        """From numbers or text. Raises BadRequest."""
        if limit is not None:
            limit = parse_int("limit", limit)
        if fps is not None:
            fps = parse_float("fps", fps, high=MAX_FPS)
        return cls(_parse_since(since), limit, id, fps)

    def first_step(self, stream: Hello) -> int:
        """The step to start from. Raises Replaced or BadRequest."""
        if self.id not in (None, stream.id):
            raise Replaced(
                f"this stream is run {stream.id}, not run {short_repr(self.id)}; "
                "start anew without id"
            )
        if self.since is None:
            return stream.step
        if self.since == "first":
            return stream.first
        last = MAX_STEP if stream.total is None else stream.total
        check_step("since", self.since, stream.first, last)
        return self.since

    def limit_step(self, hello: Hello) -> int | None:
        """The step at which `limit` is used up, be the stream that long or not."""
        if self.limit is None:
            return None
        return hello.step + self.limit

    def last_step(self, hello: Hello) -> int | None:
        """The last step that will be sent, if that is known."""
        ends = (self.limit_step(hello), hello.total)
        return min((step for step in ends if step is not None), default=None)

    def count(self, hello: Hello) -> int | None:
        """How many moves will be sent, if that is known."""
        last = self.last_step(hello)
        if last is None or self.fps:
            return None
        return last - hello.step


def _parse_since(value: object) -> Since:
    if value is None:
        return None
    if value == "first":
        return "first"
    return parse_int("since", value)
