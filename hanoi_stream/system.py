"""Whatever differs between operating systems. No other module asks which one it is on.

Each function is the same on all of them, unless its docstring says otherwise.
"""

import errno
import glob
import os
import secrets
import shlex
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Transport

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateFileW.restype = wintypes.HANDLE
    _kernel32.CreateJobObjectW.restype = wintypes.HANDLE
else:
    import fcntl
    import resource
    import termios


# Files


def open_to_read(path: Path) -> FileIO:
    """Open without buffering. The file can still be deleted or replaced meanwhile."""
    if sys.platform == "win32":
        return FileIO(_open_shared(path))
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
        fail_at_once, exclusive = 1, 2
        flags = fail_at_once if shared else fail_at_once | exclusive
        return bool(_kernel32.LockFileEx(_handle(file), flags, 0, 1, 0, _far_byte()))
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
        _kernel32.UnlockFileEx(_handle(file), 0, 1, 0, _far_byte())
    else:
        fcntl.flock(file, fcntl.LOCK_UN)
    return False


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name outlast a power cut."""
    # Windows and some file systems cannot open or sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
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


if sys.platform == "win32":

    def _open_shared(path: Path) -> int:
        """Python's own `open` does not let others delete or rename the file."""
        read, share_all, existing, folders_too = 0x80000000, 7, 3, 0x02000000
        handle = _kernel32.CreateFileW(
            str(path),
            wintypes.DWORD(read),
            share_all,
            None,
            existing,
            folders_too,
            None,
        )
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)

    def _handle(file: FileIO) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno()))

    def _far_byte() -> ctypes.Array[ctypes.c_char]:
        """Locked bytes cannot be read, so the lock is on one that no file reaches.

        This is an OVERLAPPED structure, which holds that byte's offset.
        """
        return ctypes.create_string_buffer(struct.pack("PPQP", 0, 0, 2**62, 0))

else:

    def _open_without_waiting(name: str, flags: int) -> int:
        """Opening a named pipe would otherwise hang."""
        return os.open(name, flags | os.O_NONBLOCK, 0o666)

    def _kill_group(leader: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # all have ended already
            os.killpg(leader, signal.SIGKILL)


# Sockets


def limit_unsent(sock: socket.socket, size: int) -> None:
    """Keep the kernel from queueing more than `size` unsent bytes, where it can."""
    if sys.platform != "win32":
        with suppress(OSError, AttributeError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, size)


def drop_unsent(transport: "Transport") -> None:
    """Give up the bytes that still wait for a peer who has hung up.

    On POSIX, asyncio would write them, and then close the transport in such a way that
    any later `abort` raises AttributeError. TLS transports do not have this fault.
    """
    is_tls = not transport.can_write_eof()
    if not is_tls and transport.get_write_buffer_size():
        transport.abort()


def unacknowledged_bytes(sock: socket.socket) -> int:
    """What the kernel still holds for the peer. Only Linux tells; elsewhere it is 0."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            answer = fcntl.ioctl(sock, termios.TIOCOUTQ, bytes(4))
            return int(struct.unpack("i", answer)[0])
    return 0


def describe_socket_error(error: OSError) -> str | None:
    """Its cause in a few words. asyncio's own text for it names only the address."""
    if isinstance(error, ConnectionRefusedError):
        return "Connection refused"
    if isinstance(error, ConnectionError):
        return "Connection reset"
    if isinstance(error, TimeoutError):
        return "timed out"
    return error.strerror


# Processes


@contextmanager
def process_family(
    command: list[str], stdin: BinaryIO, stdout: BinaryIO, stderr: BinaryIO
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a process. When the block ends, kill it and all that it has started."""
    with ExitStack() as ending:
        child = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
        ending.callback(child.wait)
        ending.callback(child.kill)
        if sys.platform == "win32":
            job = wintypes.HANDLE(_kernel32.CreateJobObjectW(None, None))
            ending.callback(_kernel32.CloseHandle, job)
            ending.callback(_kernel32.TerminateJobObject, job, 1)
            _kernel32.AssignProcessToJobObject(
                job, wintypes.HANDLE(vars(child)["_handle"])
            )
        else:
            ending.callback(_kill_group, child.pid)
        yield child


@contextmanager
def exiting_on_stop_signals() -> Iterator[None]:
    """Make SIGTERM, and a terminal that closes, unwind the stack as Ctrl-C does."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                old = signal.signal(
                    number, lambda number, frame: sys.exit(128 + number)
                )
                stack.callback(signal.signal, number, old)
        yield


# The terminal and the shell


def set_up_output(errors: str) -> None:
    """Give both output streams this handler for what their encoding lacks.

    On Windows, files and pipes get the bytes that they get elsewhere: UTF-8 and LF.
    """
    # A stream that was closed before the start is None.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        reconfigure = getattr(stream, "reconfigure", None)
        if reconfigure is None:
            continue
        if sys.platform == "win32" and not stream.isatty():
            encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
            reconfigure(encoding=encoding, newline="\n")
        reconfigure(errors=errors)


def is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def is_terminal(descriptor: int) -> bool:
    """Unlike `isatty`, this is false for Windows' NUL."""
    if sys.platform == "win32":
        with suppress(OSError):
            console = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
            return bool(
                _kernel32.GetConsoleMode(console, ctypes.byref(wintypes.DWORD()))
            )
        return False
    return os.isatty(descriptor)


def read_keys_from_terminal() -> None:
    """Make the terminal this process's standard input. Raises OSError."""
    terminal = "CONIN$" if sys.platform == "win32" else "/dev/tty"
    with FileIO(terminal, "r+") as keyboard:
        os.dup2(keyboard.fileno(), 0)


@contextmanager
def catching_stop_signals(
    loop: "AbstractEventLoop", on_signal: Callable[[int], object]
) -> Iterator[None]:
    """Have the loop call `on_signal` with SIGINT for Ctrl-C, or with SIGTERM."""
    with ExitStack() as stack:
        if sys.platform == "win32":

            def relay(number: int, frame: object) -> None:
                loop.call_soon_threadsafe(on_signal, signal.SIGINT)

            for number in (signal.SIGINT, signal.SIGBREAK):
                stack.callback(signal.signal, number, signal.signal(number, relay))
        else:
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, on_signal, number)
                stack.callback(loop.remove_signal_handler, number)
        yield


def ignore_busy_wakeups() -> None:
    """Call this in the main thread's running loop.

    On Windows, Ctrl-C wakes the loop through a socket, from another thread. If the loop
    writes to that socket just then, Python may print a traceback, though all is well.
    """
    if sys.platform == "win32":
        wakeup_socket = signal.set_wakeup_fd(-1)
        signal.set_wakeup_fd(wakeup_socket, warn_on_full_buffer=False)


def expand_wildcards(names: Iterable[str]) -> list[str]:
    """Windows' shells leave this to the program. The others have done it already."""
    expanded = []
    for name in names:
        matches: list[str] = []
        if sys.platform == "win32":
            # Only * and ? are wildcards there.
            matches = sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207
        expanded += matches or [name]
    return expanded


def shell_words(*words: str) -> str:
    """A command as the user would type it."""
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    return shlex.join(words)
