"""Removing what a run leaves behind: its processes, and its scratch folder.

`processes` calls these functions when a run ends. In case it is killed first, it also
keeps this file waiting as a script, which therefore imports nothing of the package.
"""

import os
import shutil
import signal
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_PATIENCE = 2.0  # seconds for a killed process to be gone
_POLL_SECONDS = 0.002


def remove_folder(folder: Path) -> None:
    """Remove a folder, also if a program has made parts of it read-only."""
    deadline = time.monotonic() + _PATIENCE
    with suppress(RecursionError):  # folders nested by the thousand
        shutil.rmtree(folder, ignore_errors=True)
        while folder.exists() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            _make_writable(folder)
            shutil.rmtree(folder, ignore_errors=True)


def _make_writable(path: Path) -> None:
    with suppress(OSError):
        if not path.is_symlink():
            path.chmod(stat.S_IRWXU)
            for entry in path.iterdir():
                _make_writable(entry)


if sys.platform != "win32":

    def kill_family(mark: str, leader: int | None) -> None:
        """Kill a leader's process group, and each process that inherited `mark`.

        The mark is the name of an environment variable. It finds those that have left
        the group, where the system has /proc.
        """
        if leader:
            with suppress(ProcessLookupError, PermissionError):  # all have ended
                os.killpg(leader, signal.SIGKILL)
        deadline = time.monotonic() + _PATIENCE
        while (members := list(_marked(mark))) and time.monotonic() < deadline:
            for member in members:
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(member, signal.SIGKILL)
            time.sleep(_POLL_SECONDS)

    def _marked(mark: str) -> Iterator[int]:
        entry = f"{mark}=".encode()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # it has ended, or is another user's
                if entry in (process / "environ").read_bytes():
                    yield int(process.name)


def _sweep(kind: str, name: str, leader: str = "") -> None:
    sys.stdin.buffer.read()  # which ends when our parent does
    if kind == "folder":
        remove_folder(Path(name))
    elif sys.platform != "win32":
        kill_family(name, int(leader) if leader else None)


if __name__ == "__main__":
    _sweep(*sys.argv[1:])
