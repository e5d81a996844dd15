"""Whatever differs between operating systems."""

import fcntl
import os
import resource
import socket
import struct
import termios
from contextlib import suppress
from io import FileIO
from pathlib import Path

_MACOS_OPEN_FILES = 10240


def open_file(path: Path, mode: str) -> FileIO:
    """Open without buffering, and without hanging if `path` is a named pipe."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NONBLOCK, 0o666)

    return FileIO(os.fspath(path), mode, opener=opener)


def try_lock(file: FileIO) -> bool:
    """Take the file's exclusive lock, which lasts until it is closed."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(file: FileIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(file, fcntl.LOCK_UN)
    return False


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name outlast a power cut."""
    # Some file systems cannot do this, and a folder may be writable but not readable.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def allocated_size(file: FileIO) -> int:
    """The file's size without a hole at its end, which would only read as zeros."""
    end = 0
    try:
        while True:
            end = file.seek(file.seek(end, os.SEEK_DATA), os.SEEK_HOLE)
    except OSError:
        return end or os.fstat(file.fileno()).st_size


def raise_file_limit() -> int:
    """Allow this process as many open files as it may have, and say how many."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no limit, and then refuses more than its own.
    highest = 2**20 if hard == resource.RLIM_INFINITY else hard
    for wanted in (highest, _MACOS_OPEN_FILES):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            break
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def limit_unsent(sock: socket.socket, size: int) -> None:
    """Keep the kernel from queueing more than `size` unsent bytes, where it can."""
    with suppress(OSError, AttributeError):
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, size)


def unacknowledged_bytes(sock: socket.socket) -> int:
    """What the kernel still holds for the peer. Only Linux tells; elsewhere it is 0."""
    with suppress(OSError, ValueError):
        answer = fcntl.ioctl(sock, termios.TIOCOUTQ, bytes(4))
        return int(struct.unpack("i", answer)[0])
    return 0
