"""The command line in the tests' own process, which saves starting Python anew."""

import asyncio
import logging
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, chdir, contextmanager, suppress
from unittest.mock import patch

import pytest

from hanoi_stream.cli.main import main


def can_run_here():
    """A command needs the main thread for signals, and runs its own event loop."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        return False
    return threading.current_thread() is threading.main_thread()


def run_here(*args, input=None, cwd=".", text=True):
    """Takes and returns what `subprocess.run` does."""
    command = ["hanoi-stream", *map(str, args)]
    data = input.encode() if isinstance(input, str) else input or b""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with (
            _pipe_of(data) as stdin,
            _standard_streams(stdin, stdout, stderr),
            _fresh_logging(),
            chdir(cwd),
            patch("sys.argv", command),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        printed = _contents(stdout, text), _contents(stderr, text)
    return subprocess.CompletedProcess(command, ended.value.code or 0, *printed)


def _contents(file, text):
    file.seek(0)
    data = file.read()
    return data.decode().replace("\r\n", "\n") if text else data


@contextmanager
def _pipe_of(data):
    reading, writing = os.pipe()

    def feed():
        # A command need not read all of its input.
        with suppress(OSError), os.fdopen(writing, "wb") as pipe:
            pipe.write(data)

    threading.Thread(target=feed, daemon=True).start()
    with os.fdopen(reading, "rb") as pipe:
        yield pipe


@contextmanager
def _standard_streams(*files):
    """Replaces the descriptors too, since commands use them directly."""
    with ExitStack() as undo:
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            original = os.dup(number)
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, number)
            os.dup2(files[number].fileno(), number)
            mode = "w" if number else "r"
            stream = undo.enter_context(
                os.fdopen(number, mode, encoding="utf-8", closefd=False)
            )
            undo.enter_context(patch.object(sys, name, stream))
        yield


@contextmanager
def _fresh_logging():
    """Hides pytest's handlers from a command, and undoes the levels that it sets."""
    with ExitStack() as undo:
        undo.enter_context(patch.object(logging.root, "handlers", []))
        for logger in map(logging.getLogger, ("hanoi_stream", "asyncio")):
            undo.callback(logger.setLevel, logger.level)
        yield
