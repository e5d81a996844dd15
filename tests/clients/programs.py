"""Each client behind one interface, so that one set of cases runs against all."""

import json
import re
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from hanoi_stream import Puzzle
from tests.puzzles import expected_moves
from tests.support import process, wait_for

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

    def write(self, line):
        print(line, file=self._process.stdin, flush=True)


class BridgeRun(ProcessRun):
    """The bridge prints no moves, so they are read from the file that it saves."""

    def __init__(self, cleanup, command):
        super().__init__(cleanup, [*command, "--save", "tower.rrd"])

    def outcome(self):
        code, errors = super().outcome()
        rows = read_rrd(self.folder / "tower.rrd", "/moves")
        rows.sort(key=lambda row: row["step"])
        texts = [row["TextLog:text"][0] + "\n" for row in rows]
        return code, re.sub(r": disk| from| to| \(undo\)", "", "".join(texts)) + errors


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


# Playing


class Player:
    """A client that plays, under its program in drivers/.

    A call is a line of words, and its outcome is a dict:

    create URL NAME OPTIONS   the game's state and `key`; OPTIONS is JSON
    move A C, undo, end       the state after the call
    state, close              the game's present state
    hinted, refused           the same, after counting that
    watch URL                 `game` and `total` from hello, and the steps of `undos`

    A state is `step`, `pegs` and `remaining`. A failure is its class as `error`, and
    what it has of `code`, `message`, `step` and `pegs`. Steps come as text.

    Subclasses give `begin`, which makes calls without waiting for the one before, and
    `outcomes`, which waits for those calls.
    """

    def do(self, *calls):
        self.begin(*calls)
        return self.outcomes()

    def call(self, call):
        (outcome,) = self.do(call)
        return outcome


class ProcessPlayer(Player):
    def __init__(self, cleanup, command):
        self._run = ProcessRun(cleanup, command, stdin=subprocess.PIPE)
        self._lines_sent = 0

    def begin(self, *calls):
        self._run.write(json.dumps(calls))
        self._lines_sent += 1

    def outcomes(self):
        def has_answered():
            assert self._run.code is None, self._run.output
            return self._run.output.count("\n") >= self._lines_sent

        wait_for(has_answered)
        return json.loads(self._run.output.splitlines()[-1])


class PagePlayer(Player):
    def __init__(self, page):
        self._page = page

    def begin(self, *calls):
        self._page.evaluate(
            """async (calls) => {
                const { play } = await import("./play.mjs");
                window.outcomes = null;
                play(calls).then((outcomes) => (window.outcomes = outcomes));
            }""",
            list(calls),
        )

    def outcomes(self):
        return json.loads(wait_for(lambda: self._page.evaluate("window.outcomes")))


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
