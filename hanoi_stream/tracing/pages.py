"""A traced program as one HTML file: its source, its moves, and what went wrong."""

from dataclasses import replace
from pathlib import Path

from hanoi_stream.exports.exporter import Exporter
from hanoi_stream.exports.page import MAX_PAGE_MOVES
from hanoi_stream.host.files import write_output
from hanoi_stream.puzzle.calls import Program
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.list_log import ListLog
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.stream.source import LogSource
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.tracing.analysis.result import Trace


def write_page(trace: Trace, path: Path) -> None:
    """Raises Unavailable."""
    write_output(path, page_of(trace, trace.program).encode())


def page_of(trace: Trace, program: Program) -> str:
    """Return a player of a trace, with `program` as its source and its messages."""
    return _player(trace.log(), program)


def page_without_a_run(program: Program, disks: int) -> str:
    log = ListLog(Puzzle.tower(disks), id="")
    log.finish()
    return _player(log, program)


def _player(log: MoveLog, program: Program) -> str:
    """Return a page that opens at the move to blame, if there is one."""
    log.hello = replace(log.hello, program=program)
    step = program.blame.step if program.blame else None
    # Of a run that is too long for a page, it holds the moves that lead up to that.
    since = max(0, (step or 0) - MAX_PAGE_MOVES + 1)
    part = Subscription(since, MAX_PAGE_MOVES)
    return Exporter(LogSource(program.name, log), part, step).page()
