"""Timelines as files in a folder that one server holds."""

import logging
import math
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

import anyio

from hanoi_stream.errors import Damaged, Unavailable
from hanoi_stream.live.store import Entry
from hanoi_stream.live.stored import dump_timeline, load_timeline
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.recording.lock import lock

log = logging.getLogger(__name__)


class FileStore:
    shared = False
    lead = 0.0
    known_until = math.inf

    def __init__(self, folder: Path) -> None:
        self.problem: str | None = None
        self._folder = folder
        self._revisions = count(1)
        self._writing = anyio.Lock()
        self._entries = {
            path.stem: Entry(_read(path), 0) for path in sorted(folder.glob("*.json"))
        }

    async def entries(self) -> dict[str, Entry]:
        return dict(self._entries)

    async def get(self, name: str) -> Entry | None:
        return self._entries.get(name)

    async def put(
        self, name: str, timeline: Timeline, revision: int | None
    ) -> Entry | None:
        async with self._writing:
            old = self._entries.get(name)
            if revision != (old.revision if old else None):
                return None
            try:
                await anyio.to_thread.run_sync(
                    write_privately, self._path(name), dump_timeline(timeline)
                )
                self.problem = None
            except OSError as error:
                if old is None or old.timeline.id != timeline.id:
                    raise Unavailable(
                        f"cannot store session {name}: {error.strerror}"
                    ) from error
                # A full disk should not stop a lesson: go on from memory, and say so.
                self.problem = f"cannot store sessions: {error.strerror}"
                log.error(
                    "%s; session %s goes on, but a restart would lose this change",
                    self.problem,
                    name,
                )
            self._entries[name] = Entry(timeline, next(self._revisions))
            return self._entries[name]

    async def delete(self, name: str) -> None:
        async with self._writing:
            try:
                self._path(name).unlink(missing_ok=True)
            except OSError as error:
                raise Unavailable(
                    f"cannot delete session {name}: {error.strerror}"
                ) from error
            self._entries.pop(name, None)

    async def watch(self, tell: Callable[[dict[str, Entry] | None], None]) -> None:
        """Nobody else writes here, so there is never anything to tell."""

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"


@asynccontextmanager
async def open_file_store(folder: Path) -> AsyncIterator[FileStore]:
    """Raises Unavailable if another server holds the folder, and Damaged if a session in it is."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        guard = (folder / "lock").open("ab")
    except OSError as error:
        raise Unavailable(
            f"cannot keep sessions in {folder}: {error.strerror}; choose another --dir"
        ) from None
    with guard:
        if not await lock(guard.fileno()):
            raise Unavailable(
                f"another server is using {folder.parent}; stop it, or choose another --dir"
            )
        yield FileStore(folder)


def write_privately(path: Path, data: bytes) -> None:
    """Replace a file in one step, readable by its owner alone. A crash leaves the old one or the new."""
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        with open(
            draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _read(path: Path) -> Timeline:
    try:
        return load_timeline(path.read_bytes())
    except (OSError, Damaged) as error:
        raise Damaged(
            f"the stored session {path} is damaged ({error}); mend it, or move it away"
        ) from None
