"""Files: opening, locking and replacing them, and which names are safe."""

import os
import re
import secrets
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from io import FileIO
from pathlib import Path

from hanoi_stream.errors import BadRequest, Exists, Unavailable

if sys.platform == "win32":
    from hanoi_stream.host import windows
else:
    import fcntl
    import resource


MAX_NAME_BYTES = 255
_FAR_BYTE = 2**62
"""A byte to lock that no file reaches, as Windows lets nobody read a locked one."""
_MOUNTS = Path("/proc/self/mountinfo")
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def open_to_read(path: Path) -> FileIO:
    """Open without buffering. The file can still be deleted or replaced meanwhile."""
    if sys.platform == "win32":
        return FileIO(windows.open_shared(path))
    else:
        return FileIO(os.fspath(path), opener=_open_without_waiting)


def open_to_write(path: Path, mode: str) -> FileIO:
    """Open without buffering. Windows lets nobody delete the file meanwhile."""
    if sys.platform == "win32":
        return FileIO(os.fspath(path), mode)
    else:
        return FileIO(os.fspath(path), mode, opener=_open_without_waiting)


def close_and_delete(file: FileIO, path: Path) -> None:
    """Free the name at once, while whoever is reading the file can finish it."""
    if sys.platform == "win32":
        # A deleted file may keep its name until its last reader has closed it.
        file.close()
        path.rename(path.with_name(f".{secrets.token_hex(8)}.old")).unlink()
    else:
        path.unlink()
        file.close()


def try_lock(file: FileIO, *, shared: bool = False) -> bool:
    """Lock a file until it is closed. The lock keeps nobody from reading it."""
    if sys.platform == "win32":
        return windows.try_lock(file, _FAR_BYTE, shared=shared)
    elif _is_on_smb(file):
        return _lock_far_byte(file, fcntl.F_RDLCK if shared else fcntl.F_WRLCK)
    else:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        try:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def is_locked(file: FileIO) -> bool:
    """Whether somebody else holds the file's exclusive lock."""
    if not try_lock(file, shared=True):
        return True
    if sys.platform == "win32":
        windows.unlock(file, _FAR_BYTE)
    elif _is_on_smb(file):
        _lock_far_byte(file, fcntl.F_UNLCK)
    else:
        fcntl.flock(file, fcntl.LOCK_UN)
    return False


def sync_file(descriptor: int) -> None:
    """Make a file's bytes outlast a power cut. Raises OSError."""
    if sys.platform != "win32":
        # On macOS, fsync stops at the drive's cache. Not every file system goes on.
        full_sync = getattr(fcntl, "F_FULLFSYNC", None)
        if full_sync is not None:
            with suppress(OSError):
                fcntl.fcntl(descriptor, full_sync)
                return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name outlast a power cut."""
    # Windows and some file systems cannot open or sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def allocated_size(file: FileIO) -> int:
    """The file's size without a hole at its end, where the system tells of holes."""
    end = 0
    if sys.platform != "win32":
        with suppress(OSError):  # raised when no more data follows
            while True:
                end = file.seek(file.seek(end, os.SEEK_DATA), os.SEEK_HOLE)
    return end or os.fstat(file.fileno()).st_size


def literal_path(path: Path) -> Path:
    """A path beneath which every name is a file's, even `CON.json` on Windows."""
    if sys.platform == "win32":
        full = str(path.resolve()).removeprefix("\\\\?\\")
        if full.startswith("\\\\"):
            full = "UNC" + full[1:]
        return Path("\\\\?\\" + full)
    return path


def names_a_device(file_name: str) -> bool:
    """Whether Windows takes a name for a device. We avoid those everywhere."""
    return _DEVICE.match(file_name) is not None


def check_free(path: Path, force: bool, inputs: Iterable[str | Path] = ()) -> None:
    """Raise unless a user's output may go to `path`. It never replaces an input."""
    if path.is_dir():
        raise BadRequest(f"{path} is a folder; name a file")
    if path.exists() and any(Path(p).exists() and path.samefile(p) for p in inputs):
        raise BadRequest(f"{path} is what is being read; choose another file")
    if os.path.lexists(path) and not force:
        raise Exists(f"{path} exists; overwrite it with --force")


def write_output(path: Path, data: bytes) -> None:
    """As `write_whole`, for a file that the user named. Raises Unavailable."""
    try:
        write_whole(path, data)
    except OSError as error:
        raise Unavailable(f"cannot write {path}: {error.strerror}") from None


def write_privately(path: Path, data: bytes) -> None:
    """As `write_whole`, for its owner alone to read."""
    write_whole(path, data, is_private=True)


def write_whole(path: Path, data: bytes, *, is_private: bool = False) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new.

    Raises OSError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        if is_private and sys.platform == "win32":
            windows.create_private(draft)
        else:
            draft.touch(0o600 if is_private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def raise_file_limit() -> int:
    """Allow this process as many open files and sockets as it may, and say how many."""
    if sys.platform == "win32":
        return 2 * 8192  # files are limited to 8,192, and each has a socket beside it
    else:
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no limit, and then refuses more than 10,240.
        highest = 2**20 if hard == resource.RLIM_INFINITY else hard
        for wanted in (highest, 10240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                break
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


if sys.platform != "win32":

    def _open_without_waiting(name: str, flags: int) -> int:
        """Open a file without blocking, since a named pipe would hang."""
        return os.open(name, flags | os.O_NONBLOCK, 0o666)

    def _is_on_smb(file: FileIO) -> bool:
        """Whether Linux has the file from a share, where `flock` keeps readers out."""
        return _is_smb_device(os.fstat(file.fileno()).st_dev)

    @cache
    def _is_smb_device(device: int) -> bool:
        number = f"{os.major(device)}:{os.minor(device)}"
        with suppress(OSError):
            mounts = _MOUNTS.read_text(errors="replace")
            return bool(re.search(rf"(?m)^\d+ \d+ {number} .* - (cifs|smb3) ", mounts))
        return False

    def _lock_far_byte(file: FileIO, kind: int) -> bool:
        """Lock the byte that Windows locks, for as long as this file is open."""
        set_open_file_lock = 37  # F_OFD_SETLK
        lock = struct.pack("hhqqi4x", kind, os.SEEK_SET, _FAR_BYTE, 1, 0)
        try:
            fcntl.fcntl(file, set_open_file_lock, lock)
        except (BlockingIOError, PermissionError):
            return False
        return True
