"""The server's own recorders: one file for each run of each session.

A recorder is a subscriber like any other, so it can fall behind or fail and lose
nothing: it resumes from the end of its file. A recorder that fails is tried again until
it works, and the health check says so meanwhile. A deleted session's schedule stops,
and its recorder goes on to that point, unless its file is deleted too.
"""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from hanoi_stream.errors import Exists, HanoiError, Unavailable
from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.live.live_stream import LiveStream
from hanoi_stream.live.names import recording_path
from hanoi_stream.live.storage.file_journal import FileJournal
from hanoi_stream.recording.recorder import Recorder
from hanoi_stream.server.capacity import Capacity
from hanoi_stream.stream.source import Feed, follow
from hanoi_stream.stream.subscription import Subscription

log = logging.getLogger(__name__)

_FIRST_RETRY, _LONGEST_RETRY = 0.25, 5.0


class Archive:
    def __init__(self, folder: Path, capacity: Capacity, tasks: TaskGroup) -> None:
        self._folder = folder
        self._capacity = capacity
        self._tasks = tasks
        self._recorders: list[_SessionRecorder] = []

    def start(self, session: LiveStream) -> None:
        if isinstance(session, LiveGame) and isinstance(session.journal, FileJournal):
            return  # its journal is a recording already
        path = recording_path(self._folder, session.name, session.created, session.id)
        recorder = _SessionRecorder(session, path, self._capacity)
        self._recorders.append(recorder)
        self._tasks.start_soon(self._run, recorder)

    def lags(self) -> dict[str, int]:
        return {recorder.session.name: recorder.lag for recorder in self._recorders}

    def problems(self) -> list[str]:
        return sorted({r.problem for r in self._recorders if r.problem})

    async def catch_up(self, patience: float) -> None:
        """Wait until each working recorder has all that is due."""
        with anyio.move_on_after(patience):
            while any(r.lag and not r.problem for r in self._recorders):
                await anyio.sleep(0.01)
        for name, lag in self.lags().items():
            if lag:
                log.warning("the recording of session %s lacks %d moves", name, lag)

    async def _run(self, recorder: "_SessionRecorder") -> None:
        try:
            await recorder.run()
        finally:
            self._recorders.remove(recorder)


class _SessionEnded(Exception):
    """The session is closed, and all its moves have been read."""


class _SessionRecorder:
    """Records one session, and is the source that its recorder reads."""

    def __init__(self, session: LiveStream, path: Path, capacity: Capacity) -> None:
        self.session = session
        self.problem: str | None = None
        self._capacity = capacity
        self._recorder = Recorder(self, path, self._on_progress, self._on_sync)
        self._recorded = 0
        self._pause = _FIRST_RETRY

    @property
    def lag(self) -> int:
        return max(0, self.session.moves_made - self._recorded)

    async def run(self) -> None:
        log.info("recording session %s to %s", self.session.name, self._recorder.path)
        while self._is_wanted():
            try:
                with self._capacity.recorder():
                    await self._recorder.record(Subscription(), resume=True)
                return
            except _SessionEnded:
                return
            except Exception as error:  # whatever it is, the server goes on
                if not self._is_wanted():
                    return
                self._on_failure(error)
            await anyio.sleep(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_RETRY)

    @asynccontextmanager
    async def open(self, subscription: Subscription) -> AsyncIterator[Feed]:
        if isinstance(self.session, LiveGame) and not self.session.closed:
            await self.session.catch_up()
        subscriber = self.session.subscribe(subscription)
        yield Feed(subscriber.hello, follow(subscriber, self.session.now, self._wait))

    async def _wait(self, until: float) -> None:
        if self.session.closed:
            raise _SessionEnded
        await self.session.wait(until)

    def _is_wanted(self) -> bool:
        closed = self.session.closed
        if closed is None:
            return True
        if isinstance(closed, Unavailable):
            return False  # it was only cut off, and comes back with a new recorder
        if self.session.is_broken:
            return False
        file_was_deleted = self._recorded and not os.path.lexists(self._recorder.path)
        return not file_was_deleted

    def _on_progress(self, done: int, total: int | None) -> None:
        self._recorded = done

    def _on_sync(self) -> None:
        if self.problem:
            log.info("session %s is being recorded again", self.session.name)
        self.problem, self._pause = None, _FIRST_RETRY

    def _on_failure(self, error: Exception) -> None:
        problem = f"recording failed: {_public_cause(error)}"
        if problem != self.problem:
            message = "recording session %s failed, and will be retried: %s"
            log.error(message, self.session.name, error)
        self.problem = problem


def _public_cause(error: Exception) -> str:
    """Word a failure for the public health check, naming no session or file."""
    for cause in (error, error.__cause__):
        if isinstance(cause, OSError):
            return str(cause.strerror)
    if isinstance(error, Exists):
        return "another recorder holds the file"
    if isinstance(error, Unavailable):
        return "too many files are open"
    if isinstance(error, HanoiError):
        return error.code
    return "an internal error"
