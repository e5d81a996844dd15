"""Files that have one writer, files that are replaced whole, and safe file names."""

import errno
import os
import re
import secrets
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path

import anyio

from hanoi_stream.system import open_to_write, sync_folder, try_lock

MAX_NAME_BYTES = 255
_LOCK_ATTEMPTS, _LOCK_PAUSE = 20, 0.025
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def names_a_device(file_name: str) -> bool:
    """Whether Windows takes it for one. Such names are avoided on every system."""
    return _DEVICE.match(file_name) is not None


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


def write_privately(path: Path, data: bytes) -> None:
    """As `write_whole`, for its owner alone to read, where files have modes."""
    write_whole(path, data, mode=0o600)


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new.

    Raises OSError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)
