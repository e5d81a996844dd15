"""From any source to a file: starting, resuming, and flushing in time."""

import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import anyio

from hanoi_stream.errors import BadRequest, Exists, Replaced
from hanoi_stream.recording.frames import Kind
from hanoi_stream.recording.reader import Headless, Recording
from hanoi_stream.recording.survey import survey
from hanoi_stream.recording.writer import Writer
from hanoi_stream.stream.consume import blocks_of
from hanoi_stream.stream.progress import Progress, no_progress
from hanoi_stream.stream.source import Feed, Source, Subscription
from hanoi_stream.stream.tasks import background
from hanoi_stream.wire.events import End, Hello

_FLUSH_SECONDS = 0.25
_FLUSHES_A_SYNC = 4
_BYTES_A_MOVE = 11  # about; measured on long solves


async def write_recording(
    source: Source,
    window: Subscription,
    path: Path,
    *,
    resume: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> End:
    """Record until the source ends, and say how it ended. Nothing on disk changes before `hello` came."""
    if window.fps:
        raise BadRequest(
            "fps skips moves, and a recording holds them all; leave fps out"
        )
    if resume and force:
        raise BadRequest("give --resume or --force, not both")
    with closing(Writer(path)) as writer:
        if path.exists():
            if not (resume or force):
                raise Exists(
                    f"{path} exists; go on with --resume, or overwrite it with --force"
                )
            if not path.is_file():
                raise BadRequest(f"{path} is not a plain file; name one")
            await writer.claim()
            if resume and (recording := _open_unless_headless(path)):
                with closing(recording):
                    return await _resume(source, window, recording, writer, progress)
        window = replace(
            window, since="first" if window.since is None else window.since
        )
        async with source.open(window) as feed:
            _check_room(path, feed.hello, window)
            await writer.begin(feed.hello)
            return await _copy(
                feed,
                writer,
                _reporter(progress, feed.hello.step, window.last(feed.hello)),
            )


def _open_unless_headless(path: Path) -> Recording | None:
    try:
        return Recording(path)
    except Headless:
        return None


async def _resume(
    source: Source,
    window: Subscription,
    old: Recording,
    writer: Writer,
    progress: Progress,
) -> End:
    found = await anyio.to_thread.run_sync(survey, old)
    if found.damage:
        raise found.damage
    first, step = old.hello.first, found.last.last_step
    if found.last.kind == Kind.END:
        return next(item for item in old.read(step) if isinstance(item, End))
    if window.since not in (None, "first", first):
        raise BadRequest(
            f"{old.name} starts at step {first}, not {window.since}; leave --since out"
        )
    pegs = old.pegs_at(step)
    window = Subscription(
        step,
        None if window.limit is None else max(0, first + window.limit - step),
        old.hello.id,
    )
    another_run = Replaced(
        f"{old.name} holds another run than this stream; record to a new file"
    )
    opened = False
    try:
        async with source.open(window) as feed:
            if feed.hello.pegs != pegs:
                raise another_run
            opened = True
            _check_room(writer.path, feed.hello, window)
            writer.go_on_after(found.last)
            return await _copy(
                feed, writer, _reporter(progress, first, window.last(feed.hello))
            )
    except Replaced:
        if opened:
            raise
        raise another_run from None


def _check_room(path: Path, hello: Hello, window: Subscription) -> None:
    # People record a while of an endless live session, and then stop.
    if hello.live or (last := window.last(hello)) is None:
        return
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    needed, free = (last - hello.step) * _BYTES_A_MOVE, shutil.disk_usage(folder).free
    if needed > free:
        raise BadRequest(
            f"{last - hello.step:,} moves would take about {size_in_words(needed)}, "
            f"and {size_in_words(free)} is free; record a part with --limit"
        )


def size_in_words(size: int) -> str:
    power = min(6, (len(str(size)) - 1) // 3)
    return (
        f"{size / 1000**power:.1f} {'kMGTPE'[power - 1]}B" if power else f"{size} bytes"
    )


def _reporter(
    progress: Progress, first: int, last: int | None
) -> Callable[[int], None]:
    return lambda step: progress(step - first, None if last is None else last - first)


async def _copy(feed: Feed, writer: Writer, reached: Callable[[int], None]) -> End:
    reached(writer.step)
    try:
        async with background() as tasks:
            tasks.start_soon(_flush_in_time, writer)
            blocks = blocks_of(feed)
            while not isinstance(item := await anext(blocks), End):
                writer.add(item)
                reached(writer.step)
        if item.reason != "unfinished":
            writer.finish(item)
        return item
    finally:
        writer.flush()
        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(writer.sync)


async def _flush_in_time(writer: Writer) -> None:
    for flushes in count(1):
        await anyio.sleep(_FLUSH_SECONDS)
        writer.flush()
        if flushes % _FLUSHES_A_SYNC == 0:
            await anyio.to_thread.run_sync(writer.sync)
