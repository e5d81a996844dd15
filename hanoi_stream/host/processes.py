"""Processes: ending a child with all its children, and the signals that stop us."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateJobObjectW.restype = wintypes.HANDLE


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make an empty folder, and remove it with all that it holds when the block ends."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def process_family(
    command: list[str],
    stdin: IO[bytes] | int,
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | int,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a process. When the block ends, kill it and all that it has started."""
    with ExitStack() as ending:
        child = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env=env,
            start_new_session=True,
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


if sys.platform != "win32":

    def _kill_group(leader: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # all have ended already
            os.killpg(leader, signal.SIGKILL)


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
    """Keep Ctrl-C from printing a traceback. Call it in the main thread's loop.

    On Windows, Ctrl-C wakes the loop through a socket, from another thread. If the loop
    writes to that socket just then, Python may print a traceback, though all is well.
    """
    if sys.platform == "win32":
        wakeup_socket = signal.set_wakeup_fd(-1)
        signal.set_wakeup_fd(wakeup_socket, warn_on_full_buffer=False)
