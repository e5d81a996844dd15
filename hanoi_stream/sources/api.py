"""The asynchronous half of the public API."""

import os
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager
from pathlib import Path

from hanoi_stream.client.remote import RETRY_FOR
from hanoi_stream.puzzle.rules import Move
from hanoi_stream.recording.recorder import write_recording
from hanoi_stream.sources.named import Named, Opened, open_named
from hanoi_stream.stream.consume import blocks_of
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Feed, Since, Subscription
from hanoi_stream.wire.events import End, Hello


class Stream:
    """An open stream: iterate over it for its moves. `end` is None until the last has come."""

    def __init__(self, feed: Feed) -> None:
        self.hello: Hello = feed.hello
        self.end: End | None = None
        self._moves = self._read(feed)

    def __aiter__(self) -> "Stream":
        return self

    async def __anext__(self) -> Move:
        return await anext(self._moves)

    async def _read(self, feed: Feed) -> AsyncIterator[Move]:
        async for item in blocks_of(feed):
            if isinstance(item, End):
                self.end = item
            else:
                for move in item.moves():
                    yield move


@asynccontextmanager
async def open_stream(
    source: Named,
    *,
    since: Since = None,
    limit: int | None = None,
    rate: float | None = None,
    retry_for: float = RETRY_FOR,
) -> AsyncIterator[Stream]:
    """Open a server's URL, a file or a Puzzle, for `limit` moves after step `since`, at `rate` a second.

    A lost connection is resumed with each move once; after `retry_for` seconds without one,
    iterating raises Unavailable. Other failures raise other HanoiErrors.
    """
    with _opened(source, since, limit, rate, retry_for) as opened:
        async with opened.source.open(opened.window) as feed:
            yield Stream(feed)


async def record(
    source: Named,
    path: str | os.PathLike[str],
    *,
    since: Since = None,
    limit: int | None = None,
    rate: float | None = None,
    resume: bool = False,
    force: bool = False,
    retry_for: float = RETRY_FOR,
) -> End:
    """Record what `open_stream` would give, from its earliest step, and return how it ended.

    Raises Exists if `path` does, unless told to `resume` it or to `force` overwriting it. However it
    fails or is cancelled, it leaves a valid file that can be resumed.
    """
    with _opened(source, since, limit, rate, retry_for) as opened:
        return await write_recording(
            opened.source, opened.window, Path(path), resume=resume, force=force
        )


def _opened(
    source: Named, since: Since, limit: int | None, rate: float | None, retry_for: float
) -> AbstractContextManager[Opened]:
    pace = None if rate is None else Pace.checked(rate)
    return open_named(
        source, Subscription.checked(since, limit), pace, retry_for=retry_for
    )
