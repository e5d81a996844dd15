"""Waiting to become the one writer of a file, or of a folder."""

import errno
import os
from contextlib import ExitStack
from io import FileIO
from pathlib import Path

import anyio

from hanoi_stream.host.files import open_to_write, try_lock

_LOCK_ATTEMPTS, _LOCK_PAUSE = 20, 0.025


async def lock(file: FileIO) -> bool:
    """Become the file's one writer. Returns False if it has another.

    The system drops the lock when its holder dies, so a lock is never stale.
    """
    # A reader may hold it for a moment, to see whether anybody is writing.
    for _ in range(_LOCK_ATTEMPTS):
        if try_lock(file):
            return True
        await anyio.sleep(_LOCK_PAUSE)
    return False


class FolderLock:
    """Makes one server the only writer of a folder, by a lock on a file in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file: FileIO | None = None

    async def hold(self) -> None:
        """Take the lock, or take it anew if its file was deleted.

        Raises OSError, which is a BlockingIOError if another server has it.
        """
        if self._file and os.fstat(self._file.fileno()).st_nlink:
            return
        self.close()
        self.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as unless_locked:
            file = unless_locked.enter_context(open_to_write(self.folder / "lock", "a"))
            if not await lock(file):
                raise BlockingIOError(errno.EAGAIN, "another server has the folder")
            unless_locked.pop_all()
        self._file = file

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
