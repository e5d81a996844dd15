"""A feed as the printer, the recorder and the Python API take it."""

from collections.abc import AsyncIterator

from anyio.lowlevel import checkpoint

from hanoi_stream.stream.source import Feed
from hanoi_stream.wire.events import Clock, End
from hanoi_stream.wire.runs import Run


async def blocks_of(feed: Feed) -> AsyncIterator[Run | End]:
    """Its moves a block at a time, and then its End. A run may be endless, so other tasks get turns."""
    async for item in feed.items:
        if isinstance(item, End):
            yield item
        elif not isinstance(item, Clock):
            for block in item.blocks():
                yield block
                await checkpoint()
