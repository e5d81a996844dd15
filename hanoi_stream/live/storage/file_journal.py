"""A game's journal on one server is its recording.

Each `append` adds frames and waits for one fsync. A failed one is cut off again, so the
file always ends with the last move that was answered `ok`, or with a torn tail. A
recording tells of refused moves and hints only with the next event, so until then their
counts are a small file of its own.
"""

import logging
import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    suppress,
)
from pathlib import Path
from typing import TypeVar

import anyio
from anyio.lowlevel import checkpoint

from hanoi_stream.errors import (
    BadRequest,
    Damaged,
    Exists,
    HanoiError,
    Unavailable,
    Unreadable,
)
from hanoi_stream.host.files import sync_file, write_privately
from hanoi_stream.live.games.journal import GameSetup, Journal
from hanoi_stream.live.names import recording_path
from hanoi_stream.live.storage.stored import read_note
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.recording.frames import Frame
from hanoi_stream.recording.reader import Recording
from hanoi_stream.recording.survey import survey
from hanoi_stream.recording.writer import FileLost, Writer
from hanoi_stream.stream.game_log import Changes, GameLog, GameState, turns_of
from hanoi_stream.stream.log import read_log
from hanoi_stream.wire.codec import decode, to_json
from hanoi_stream.wire.values import parse_int

logger = logging.getLogger(__name__)

T = TypeVar("T")

_THREADS = 16
_MOVES_A_READ = 1024
_CHECK_SECONDS = 2.0
_SOME_ROOM = 2**13


class FileJournals:
    """One server's journals: recordings in `folder`, and counts in `state`.

    `allow_file(guest)` is held for each file that is open to be written, and may raise
    Unavailable. After a write fails, `problem` says why until there is room again.
    """

    def __init__(
        self,
        folder: Path,
        state: Path,
        allow_file: Callable[[bool], AbstractContextManager[None]],
    ) -> None:
        self.allow_file = allow_file
        # Threads of their own, so that a crowd of games holds up no other disk work.
        self.threads = anyio.CapacityLimiter(_THREADS)
        self._folder = folder
        self._state = state
        self.problem: str | None = None
        self._failed_at = 0  # the size of the file that could not grow

    async def create(self, name: str, setup: GameSetup) -> None:
        path = recording_path(self._folder, name, setup.created, setup.id)
        try:
            with (
                self.allow_file(setup.guest),
                self.writing(path),
                closing(Writer(path)) as writer,
            ):
                await writer.begin(setup.new_log().hello)
                await anyio.to_thread.run_sync(writer.sync, limiter=self.threads)
        except Unavailable:
            await self.discard(name, setup)
            raise

    async def discard(self, name: str, setup: GameSetup) -> None:
        with suppress(OSError):
            recording_path(self._folder, name, setup.created, setup.id).unlink()

    def open(self, name: str, setup: GameSetup) -> Journal:
        path = recording_path(self._folder, name, setup.created, setup.id)
        return FileJournal(self, setup, path, self._count_path(setup))

    async def release(self, setup: GameSetup) -> None:
        with suppress(OSError):
            self._count_path(setup).unlink()

    async def look_for_news(self) -> None:
        """See whether a disk that failed works again. No other server writes here."""
        if self.problem:
            with suppress(OSError):
                await anyio.to_thread.run_sync(self._try_disk, limiter=self.threads)
                self.problem = None

    @contextmanager
    def writing(self, path: Path) -> Iterator[None]:
        """Note a disk's failure, and word it for a player without our paths."""
        try:
            yield
        except (OSError, Unavailable, Exists, BadRequest) as error:
            why = "its file cannot be written"
            for cause in (error, error.__cause__):
                if isinstance(cause, OSError):
                    why = str(cause.strerror)
            self.problem = f"cannot store games: {why}"
            with suppress(OSError):
                self._failed_at = path.stat().st_size
            raise Unavailable(
                f"the server cannot store the game ({why}); try again later"
            ) from error

    def _try_disk(self) -> None:
        with tempfile.TemporaryFile(dir=self._folder, buffering=0) as file:
            for offset in (self._failed_at, self._failed_at + _SOME_ROOM):
                file.seek(offset)
                file.write(bytes(_SOME_ROOM))
            sync_file(file.fileno())

    def _count_path(self, setup: GameSetup) -> Path:
        return self._state / f"{setup.id}.illegal"


class FileJournal:
    """A game's recording, as its journal.

    It holds the file's lock until the game ends, so that readers wait for more.
    """

    def __init__(
        self, journals: FileJournals, setup: GameSetup, path: Path, count_path: Path
    ) -> None:
        self.has_news = True
        self._journals = journals
        self._setup = setup
        self._count_path = count_path
        self._files = ExitStack()
        self._writer = Writer(path, must_stay=True)
        self._has_place = False  # among the files that may be open
        self._has_count = False
        self._unread: Iterator[Changes] | None = None
        self._kept: Frame | None = None  # the last frame that is known to be on disk
        self._failing = False
        self._has_ended = False

    async def wait_for_news(self) -> None:
        """Wait until its files are due for a check, since somebody may delete them."""
        is_done = self._has_ended and not self._has_count
        await anyio.sleep(math.inf if is_done else _CHECK_SECONDS)

    async def mend(self, log: GameLog) -> None:
        if self._has_count and not self._count_path.exists():
            with self._writing():
                await self._write_count(log.state)
        if self._failing or self._writer.has_lost_file():
            await self.append(log)

    async def read(self) -> Changes | None:
        if not self.has_news:
            return None
        try:
            if self._unread is None:
                self._unread = await self._open()
            changes: Changes | None = await self._in_thread(next, self._unread, None)
        except (Unavailable, Damaged):
            self.close()
            raise
        self.has_news = changes is not None
        if changes and changes.end:
            self.has_news, self._has_ended = False, True
            self.close()
        return changes

    async def append(self, log: GameLog) -> bool:
        self._take_place()
        try:
            with self._writing():
                await self._append(log)
        except Unavailable as error:
            if not self._failing:
                logger.error("%s: %s", self._writer.path, error)
            self._failing = True
            with suppress(Unavailable):
                self._cut_back()
            raise
        self._kept, self._failing = self._writer.last, False
        if log.draft.end:
            self._has_ended = True
            self.close()
        return True

    def close(self) -> None:
        self._writer.close()
        self._files.close()
        self._has_place = False
        self._unread = None

    async def _open(self) -> Iterator[Changes]:
        path = self._writer.path
        try:
            recording = await self._in_thread(lambda: Recording(path, name=path.name))
        except Unreadable:
            raise Damaged(
                f"this game's recording, {path.name}, is missing or cannot be read; "
                "put it back and restart the server, or delete the game"
            ) from None
        self._files.callback(recording.close)
        found = await self._in_thread(survey, recording)
        if found.damage:
            raise found.damage
        if recording.hello.id != self._setup.id:
            raise Damaged(f"{path.name} holds another run than this game")
        if found.status == "unfinished":
            self._writer, self._kept = Writer(path, must_stay=True), found.last
            # Without a place it is read all the same, and gets one at its next move.
            with suppress(Unavailable):
                self._take_place()
                with self._writing():
                    await self._claim()
            recording.index.refresh()
        count = self._read_count()
        self._has_count = self._count_path.exists()
        return _read_changes(recording, count)

    def _writing(self) -> AbstractContextManager[None]:
        return self._journals.writing(self._writer.path)

    def _take_place(self) -> None:
        if not self._has_place:
            self._files.enter_context(self._journals.allow_file(self._setup.guest))
            self._has_place = True

    async def _claim(self) -> None:
        """Take the file over where it ended. Raises FileLost if it is gone."""
        if not self._writer.file_exists():
            raise FileLost(f"{self._writer.path} is gone")
        try:
            await self._writer.claim()
        except HanoiError:
            self._writer.close()
            self._writer = Writer(self._writer.path, must_stay=True)
            raise
        self._cut_back()
        # A server that was killed may have written more than it had synced.
        await self._in_thread(self._writer.sync)

    async def _write_count(self, state: GameState) -> None:
        unnoted = state.illegal_moves - state.note.refused
        data = to_json({"illegal_moves": unnoted, "note": state.note}).encode()
        await self._in_thread(write_privately, self._count_path, data)
        self._has_count = True

    async def _append(self, log: GameLog) -> None:
        draft, state = log.draft, log.state
        is_changed = (draft.illegal_moves, draft.hints) != (
            state.illegal_moves,
            state.hints,
        )
        if is_changed and log.has_untold_counts:
            await self._write_count(draft)
        try:
            if not self._writer.is_open:
                await self._claim()
            elif self._failing:
                self._cut_back()
            await self._write(log, log.state.step)
        except FileLost:
            logger.warning("%s is lost, and is written again", self._writer.path)
            await self._start_anew()
            await self._write(log, 0)

    async def _write(self, log: GameLog, since: int) -> None:
        writer, end = self._writer, log.draft.end
        for span in log.draft_spans(since):
            writer.add(span)
            if span.last_step <= log.state.step:
                await checkpoint()  # a long game takes a while to write again
        writer.flush()
        if end:
            writer.finish(end)
        await self._in_thread(writer.sync)

    async def _start_anew(self) -> None:
        self._writer.close()
        self._writer, self._kept = Writer(self._writer.path, must_stay=True), None
        if self._writer.file_exists():
            await self._writer.claim()
        await self._writer.begin(self._setup.new_log().hello)

    def _cut_back(self) -> None:
        if self._kept is None or not self._writer.is_open:
            raise FileLost(f"{self._writer.path} was not written again in full")
        self._writer.go_on_after(self._kept)

    def _read_count(self) -> Changes:
        """Return the counts, as changes with no move. Any that are lost start anew."""
        try:
            fields = decode(self._count_path.read_text())
            illegal_moves = parse_int("illegal_moves", fields.get("illegal_moves"))
            return Changes([], illegal_moves, note=read_note(fields))
        except (OSError, TypeError, ValueError, Damaged):
            return Changes([], 0)

    async def _in_thread(self, work: Callable[..., T], *args: object) -> T:
        return await anyio.to_thread.run_sync(
            work, *args, limiter=self._journals.threads
        )


def _read_changes(recording: Recording, count: Changes) -> Iterator[Changes]:
    """Yield a recording's moves as changes, and then close it."""
    spans: list[MoveSpan] = []
    for found in read_log(recording, 0):
        if isinstance(found, MoveSpan):
            spans.append(found)
            if found.last_step - spans[0].step >= _MOVES_A_READ:
                yield Changes(turns_of(spans), 0)
                spans = []
            continue
        recording.close()
        end = None if found.reason == "unfinished" else found
        yield count._replace(moves=turns_of(spans), end=end)
