"""Processes: leaving nothing of a child behind, and the signals that stop us."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from hanoi_stream.host import sweeper

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateJobObjectW.restype = wintypes.HANDLE
    _ntdll = ctypes.WinDLL("ntdll")

SCRATCH_PREFIX = "hanoi-scratch-"

_SUSPENDED, _NO_WINDOW = 0x4, 0x8000000  # how Windows is to start a process
# A shell does the waiting, since it starts in a tenth of the time that Python takes.
_WAIT_THEN_RUN = 'read -r leader; read -r nothing; exec "$@" $leader'

_running: set["subprocess.Popen[bytes]"] = set()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make an empty folder. It is removed when the block ends, or we are killed."""
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
    with ExitStack() as ending:
        try:
            ending.enter_context(_sweeping_if_killed("folder", str(folder)))
            yield folder
        finally:
            sweeper.remove_folder(folder)


@contextmanager
def process_family(
    command: list[str],
    stdin: IO[bytes] | int,
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | int,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a process. It dies with all its children when the block ends, or we do.

    Its pipes stay open, so that the caller can read them to their end.
    """
    mark = f"HANOI_FAMILY_{os.urandom(8).hex()}"
    with ExitStack() as ending:
        if sys.platform != "win32":
            to_sweeper = ending.enter_context(_sweeping_if_killed("family", mark))
        child = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env={**(os.environ if env is None else env), mark: "1"},
            start_new_session=True,
            creationflags=_SUSPENDED if sys.platform == "win32" else 0,
        )
        ending.callback(child.wait)
        ending.callback(child.kill)
        _running.add(child)
        ending.callback(_running.discard, child)
        if sys.platform == "win32":
            ending.enter_context(_resumed_in_job(child))
        else:
            ending.callback(sweeper.kill_family, mark, child.pid)
            to_sweeper.write(b"%d\n" % child.pid)
        yield child


def kill_running_children() -> None:
    """Kill the first process of each open family, so that its thread stops waiting."""
    for child in _running.copy():
        child.kill()


@contextmanager
def _sweeping_if_killed(kind: str, name: str) -> Iterator[IO[bytes]]:
    """Keep a sweeper waiting on a pipe, which the system closes if we die."""
    command = [sys.executable, "-I", "-S", sweeper.__file__, kind, name]
    if sys.platform != "win32":
        command = ["/bin/sh", "-c", _WAIT_THEN_RUN, "sweeper", *command]
    with subprocess.Popen(
        command,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_NO_WINDOW if sys.platform == "win32" else 0,
    ) as waiting:
        assert waiting.stdin
        try:
            yield waiting.stdin
        finally:
            waiting.kill()


if sys.platform == "win32":

    @contextmanager
    def _resumed_in_job(child: "subprocess.Popen[bytes]") -> Iterator[None]:
        """Put a suspended child in a job, which Windows kills when we let go of it."""
        extended_limits, kill_on_close = 9, 0x2000
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set.
        limits = struct.pack("qqI2NINII6Q4N0q", 0, 0, kill_on_close, *[0] * 16)
        job = wintypes.HANDLE(_kernel32.CreateJobObjectW(None, None))
        process = wintypes.HANDLE(vars(child)["_handle"])
        try:
            _kernel32.SetInformationJobObject(job, extended_limits, limits, len(limits))
            _kernel32.AssignProcessToJobObject(job, process)
            _ntdll.NtResumeProcess(process)
            yield
        finally:
            _kernel32.TerminateJobObject(job, 1)
            _kernel32.CloseHandle(job)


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
