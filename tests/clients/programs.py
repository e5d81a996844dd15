"""Each client behind one interface, so that one set of cases runs against all."""

import re
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from hanoi_stream import Puzzle
from tests.support import expected_moves, process, wait_for

GREETING = "hello\n"


class Options(NamedTuple):
    """What a `subscribe` program cannot be told.

    A client that is given these runs under its program in drivers/. That prints the
    same, but first "hello", after which it reads nothing for `pause` seconds.
    """

    retry_for: float
    timeout: float
    pause: float = 0


class Run:
    """A running client. Subclasses give `output`, and `code` once it has exited."""

    def wait_for_hello(self):
        wait_for(lambda: GREETING in self.output or self.code is not None)

    def outcome(self):
        """Waits for the exit. Returns its code, and the moves and errors printed."""
        wait_for(lambda: self.code is not None)
        return self.code, self.output.removeprefix(GREETING)


class ProcessRun(Run):
    def __init__(self, cleanup: ExitStack, command, **options):
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        file = cleanup.enter_context((self.folder / "output").open("w"))
        options |= {"stdout": file, "stderr": subprocess.STDOUT, "cwd": self.folder}
        self._process = cleanup.enter_context(process(command, **options))

    @property
    def code(self):
        return self._process.poll()

    @property
    def output(self):
        return (self.folder / "output").read_text()


class BridgeRun(ProcessRun):
    """The bridge prints no moves, so they are read from the file that it saves."""

    def __init__(self, cleanup, command):
        super().__init__(cleanup, [*command, "--save", "tower.rrd"])

    def outcome(self):
        code, errors = super().outcome()
        rows = read_rrd(self.folder / "tower.rrd", "/moves")
        rows.sort(key=lambda row: row["step"])
        texts = [row["TextLog:text"][0] + "\n" for row in rows]
        return code, re.sub(": disk| from| to", "", "".join(texts)) + errors


class PageRun(Run):
    def __init__(self, page, args):
        self._page = page
        page.evaluate(
            """async (args) => {
                const { follow } = await import("./follow.mjs");
                window.lines = [];
                follow(args, (line) => lines.push(`${line}\\n`))
                    .then((code) => (window.code = code));
            }""",
            list(map(str, args)),
        )

    @property
    def code(self):
        return self._page.evaluate("window.code")

    @property
    def output(self):
        return self._page.evaluate("lines.join('')")


def read_rrd(path, prefix):
    """The rows of the entities under `prefix`, each with its `entity`."""
    from rerun.chunk import RrdReader

    rows = []
    if not path.exists():
        return rows
    for chunk in RrdReader(path).stream():
        if chunk.entity_path.startswith(prefix):
            batch = chunk.to_record_batch()
            # Python's datetime cannot hold this column's nanoseconds.
            columns = [name for name in batch.column_names if name != "log_time"]
            for row in batch.select(columns).to_pylist():
                rows.append(row | {"entity": chunk.entity_path})
    return rows


# Running all clients side by side


def lines(disks, since=0, limit=None):
    moves = expected_moves(Puzzle.tower(disks), since, limit)
    return "".join("{step} {disk} {from} {to}\n".format_map(move) for move in moves)


def start(clients, url, options=None):
    if options is None:
        return {name: client(url) for name, client in clients.items()}
    return {name: client(url, options) for name, client in clients.items()}


def assert_all(runs, code, printed):
    faults = {}
    for name, run in runs.items():
        its_code, its_output = run.outcome()
        if (its_code, its_output) != (code, printed):
            faults[name] = its_code, its_output[-200:]
    assert not faults, faults


def assert_all_fail(runs, beginning):
    for name, run in runs.items():
        code, printed = run.outcome()
        assert code == 1 and printed.count("\n") == 1, (name, printed)
        assert printed.startswith(f"error: {beginning}"), (name, printed)
