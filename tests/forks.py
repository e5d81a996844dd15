"""Servers forked from a process that has made their imports already.

Each is a process of its own, but starts in a fraction of the time. POSIX only.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from hanoi_stream.cli.main import main

_PRELOADED = [
    "anyio._backends._asyncio",
    "hanoi_stream.cli.serve",
    "hanoi_stream.live.storage.nats_store",
    __name__,
]


class Fork:
    """A command, with as much of `subprocess.Popen` as the tests use."""

    def __init__(self, args, stderr):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
        reading, writing = os.pipe()
        # A Connection can carry its descriptor to another process.
        with Connection(writing) as out, Connection(os.dup(stderr.fileno())) as err:
            self._child = context.Process(
                target=_run, args=(args, dict(os.environ), out, err)
            )
            self._child.start()
        self.args, self.pid = args, self._child.pid
        self.stdout = os.fdopen(reading, encoding="utf-8")

    def poll(self):
        return self._child.exitcode

    def wait(self, timeout=None):
        self._child.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):  # it has ended just now
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(args, environment, stdout, stderr):
    for number, connection in enumerate((stdout, stderr), 1):
        with connection:
            os.dup2(connection.fileno(), number)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", encoding="utf-8", buffering=1, closefd=False)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = args
    main()
