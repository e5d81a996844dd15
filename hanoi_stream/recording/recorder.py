"""From any source to a file: starting, resuming, and flushing in time."""

import logging
import shutil
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import anyio

from hanoi_stream.errors import BadRequest, Exists, NotFound, Replaced, Unavailable
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.recording.frames import Frame, Kind
from hanoi_stream.recording.reader import Headless, Recording
from hanoi_stream.recording.survey import survey
from hanoi_stream.recording.writer import Writer
from hanoi_stream.stream.progress import Progress, no_progress
from hanoi_stream.stream.source import Feed, Source
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.stream.tasks import background
from hanoi_stream.wire.events import End, Hello, narrowed
from hanoi_stream.words import format_size

log = logging.getLogger(__name__)

_FLUSH_SECONDS = 0.25
_FLUSHES_A_SYNC = 4
_BYTES_A_MOVE = 12  # about; measured on long solves


@dataclass
class Recorder:
    """Records a source into a file.

    `on_sync` is called whenever all that was received so far is on the disk.
    """

    source: Source
    path: Path
    progress: Progress = no_progress
    on_sync: Callable[[], None] = lambda: None

    async def record(
        self, subscription: Subscription, *, resume: bool = False, force: bool = False
    ) -> End:
        """Record until the source ends, and say how it ended.

        Nothing on the disk changes before the source has said `hello`.
        """
        if subscription.fps:
            raise BadRequest(
                "fps skips moves, and a recording holds them all; leave fps out"
            )
        if resume and force:
            raise BadRequest("give --resume or --force, not both")
        with closing(Writer(self.path)) as writer:
            if writer.file_exists():
                if not (resume or force):
                    raise Exists(
                        f"{self.path} exists; go on with --resume, "
                        "or overwrite it with --force"
                    )
                await writer.claim()
                if resume:
                    return await self._resume(subscription, writer)
            return await self._start(subscription, writer)

    async def _start(self, subscription: Subscription, writer: Writer) -> End:
        if subscription.since is None:
            subscription = replace(subscription, since="first")
        async with self.source.open(subscription) as feed:
            hello = feed.hello
            last_step = subscription.last_step(hello)
            self._check_room(hello, last_step)
            part = narrowed(hello, hello.step, last_step)
            await writer.begin(replace(part, first=hello.first, total=hello.total))
            return await self._copy(feed, writer, hello.step, last_step)

    async def _resume(self, subscription: Subscription, writer: Writer) -> End:
        try:
            old = await anyio.to_thread.run_sync(Recording, self.path)
        except Headless:
            return await self._start(subscription, writer)
        with closing(old):
            found = await anyio.to_thread.run_sync(survey, old)
            if found.damage:
                raise found.damage
            if subscription.id not in (None, old.hello.id):
                raise _another_run(old)
            if found.last.kind == Kind.END:
                return await self._leave_complete(subscription, old)
            return await self._go_on(subscription, writer, old, found.last)

    async def _leave_complete(self, subscription: Subscription, old: Recording) -> End:
        """Return a complete file's end, after checking that it holds this run."""
        try:
            async with self.source.open(Subscription("first", 0, old.hello.id)):
                pass
        except Replaced:
            raise _another_run(old) from None
        except (Unavailable, NotFound) as error:
            log.warning("%s is complete, and was not compared: %s", old.name, error)
        _check_since(subscription, old)
        end = old.read(old.last.last_step)
        assert isinstance(end, End)
        return end

    async def _go_on(
        self, subscription: Subscription, writer: Writer, old: Recording, last: Frame
    ) -> End:
        _check_since(subscription, old)
        first_step, step = old.hello.first, last.last_step
        rest = Subscription(step, None, old.hello.id)
        if subscription.limit is not None:
            rest = replace(rest, limit=max(0, first_step + subscription.limit - step))
        async with AsyncExitStack() as stack:
            try:
                feed = await stack.enter_async_context(self.source.open(rest))
            except Replaced:
                raise _another_run(old) from None
            if feed.hello.pegs != old.pegs_at(step):
                raise _another_run(old)
            old.close()
            last_step = rest.last_step(feed.hello)
            self._check_room(feed.hello, last_step)
            writer.first_wasteful = feed.hello.first_wasteful
            writer.go_on_after(last)
            return await self._copy(feed, writer, first_step, last_step)

    async def _copy(
        self, feed: Feed, writer: Writer, first_step: int, last_step: int | None
    ) -> End:
        total = None if last_step is None else last_step - first_step
        self.progress(writer.step - first_step, total)
        try:
            async with background() as tasks:
                tasks.start_soon(self._flush_in_time, writer)
                event = await anext(feed.events)
                while not isinstance(event, End):
                    if isinstance(event, MoveSpan):
                        writer.add(event)
                        self.progress(writer.step - first_step, total)
                    event = await anext(feed.events)
            if event.reason != "unfinished":
                writer.finish(event)
            return event
        finally:
            writer.flush()
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(writer.sync)

    async def _flush_in_time(self, writer: Writer) -> None:
        for flushes in count(1):
            await anyio.sleep(_FLUSH_SECONDS)
            writer.flush()
            if flushes % _FLUSHES_A_SYNC == 0:
                await anyio.to_thread.run_sync(writer.sync)
                self.on_sync()

    def _check_room(self, hello: Hello, last_step: int | None) -> None:
        # People record a while of an endless live session, and then stop.
        if hello.live or last_step is None:
            return
        moves = last_step - hello.step
        folder = next(filter(Path.exists, self.path.absolute().parents))
        needed, free = moves * _BYTES_A_MOVE, shutil.disk_usage(folder).free
        if needed > free:
            raise BadRequest(
                f"{moves:,} moves would take about {format_size(needed)}, "
                f"and {format_size(free)} is free; record a part with --limit"
            )


def _check_since(subscription: Subscription, old: Recording) -> None:
    if subscription.since not in (None, "first", old.hello.first):
        raise BadRequest(
            f"{old.name} starts at step {old.hello.first}, not {subscription.since}; "
            "leave --since out"
        )


def _another_run(old: Recording) -> Replaced:
    return Replaced(
        f"{old.name} holds another run than this stream; record to a new file"
    )
