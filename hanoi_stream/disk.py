"""Files that have one writer, and files that are replaced whole."""

import os
import tempfile
from contextlib import suppress
from io import FileIO
from pathlib import Path

import anyio

from hanoi_stream.system import sync_folder, try_lock

MAX_NAME_BYTES = 255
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


def write_privately(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new.

    Only its owner can read it. Raises OSError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(prefix=".", suffix=".draft", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)
