"""The stream routes: open the source that a path names, and write it to the socket."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path

from hanoi_stream.errors import NotFound, short_repr
from hanoi_stream.live.sessions import Sessions
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.edge import Edges
from hanoi_stream.server.folder import open_recording
from hanoi_stream.server.framing import FrameCache, WireFormat
from hanoi_stream.server.metrics import Counts
from hanoi_stream.server.query import Query, puzzle_in
from hanoi_stream.stream.playback import Pace, Playback
from hanoi_stream.stream.source import Feed
from hanoi_stream.stream.track import SolveLog
from hanoi_stream.wire.events import Clock, End, clock_fields, end_fields, hello_fields
from hanoi_stream.wire.runs import Run

_TURN_SECONDS = 0.001
_BULK_MOVES = 32


class Streams:
    def __init__(
        self, sessions: Sessions, folder: Path, edges: Edges, counts: Counts
    ) -> None:
        self._sessions, self._folder, self._edges, self._counts = (
            sessions,
            folder,
            edges,
            counts,
        )
        self._cache = FrameCache()
        # However many read at full speed, a turn of the event loop stays short for everybody else.
        self._turn = asyncio.Lock()

    async def serve(self, connection: Connection, query: Query) -> None:
        """Send one stream, up to its `end`. Raises a HanoiError, or Gone."""
        async with self._open(connection, query) as (feed, shape):
            hello = feed.hello
            frame = (
                partial(self._cache.moves, hello.id, shape=shape)
                if hello.live
                else shape.moves
            )
            await connection.write(shape.event(hello_fields(hello)))
            async for item in feed.items:
                if isinstance(item, Clock):
                    await connection.write(shape.event(clock_fields(item)))
                elif isinstance(item, End):
                    await connection.write(shape.event(end_fields(item)))
                elif item.count < _BULK_MOVES:
                    await connection.write(frame(item))
                    self._counts.moves_sent += item.count
                    await asyncio.sleep(0)
                else:
                    await self._send_bulk(connection, shape.pieces(item), frame)

    async def _send_bulk(
        self,
        connection: Connection,
        pieces: Iterator[Run],
        frame: Callable[[Run], bytes],
    ) -> None:
        piece = next(pieces, None)
        while piece:
            await connection.room()
            async with self._turn:
                turn_ends = time.monotonic() + _TURN_SECONDS
                # Frames are made only once there is room, so a stalled reader holds none.
                while piece and connection.has_room and time.monotonic() < turn_ends:
                    connection.offer(frame(piece))
                    self._counts.moves_sent += piece.count
                    piece = next(pieces, None)
                await asyncio.sleep(0)

    @asynccontextmanager
    async def _open(
        self, connection: Connection, query: Query
    ) -> AsyncIterator[tuple[Feed, WireFormat]]:
        route, _, name = (
            "live/main" if query.path == "/" else query.path[1:]
        ).partition("/")
        window = query.window()
        if route == "live":
            session = await self._sessions.find(name)
            shape = query.shape(session.timeline.puzzle)
            ride = (
                None
                if window.fps
                else partial(self._edges.ride, session, connection, shape)
            )
            async with session.open(window, ride) as feed:
                await session.welcome()
                yield feed, shape
        elif route == "solve" and not name:
            puzzle, rate = puzzle_in(query.values), query.rate()
            async with Playback(SolveLog(puzzle, rate), Pace(rate)).open(
                window
            ) as feed:
                yield feed, query.shape(puzzle)
        elif route == "recordings":
            with closing(open_recording(self._folder, name)) as recording:
                async with Playback(recording, query.pace()).open(window) as feed:
                    yield feed, query.shape(feed.hello.puzzle)
        else:
            raise NotFound(
                f"there is no route {short_repr(query.path)}; use /live/NAME, /solve or /recordings/NAME"
            )
