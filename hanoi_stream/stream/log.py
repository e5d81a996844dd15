"""A move log says which moves there are. It has no notion of time, or of readers."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Protocol

from hanoi_stream.puzzle.position import Puzzle, format_position
from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.puzzle.spans import MoveSpan, SolvedSpan
from hanoi_stream.wire.events import End, Hello


class MoveLog(Protocol):
    """The moves of a stream. Many readers may share one, each at its own step."""

    hello: Hello
    """As it is at the log's first step."""

    assumed: Sequence[str] = ()
    """What had to be guessed to read it, in words."""

    poll_seconds: float = 0.05
    """How soon to look again, while it grows and has nothing more."""

    def pegs_at(self, step: int) -> Pegs: ...

    def read(self, step: int) -> MoveSpan | End | None:
        """Some of the moves after `step`, or the End. Raises Damaged.

        None means that the log still grows, and has nothing more yet.
        """

    def as_it_stands(self, hello: Hello) -> Hello:
        """Return a hello with what only a file can add: its growth and its damage."""
        return hello

    def close(self) -> None:
        """Only a log that holds a file has anything to close."""
        return


class SolveLog(MoveLog):
    """The shortest solve of a puzzle, with the delays of `rate` moves a second."""

    def __init__(self, puzzle: Puzzle, rate: float = 0) -> None:
        self._solution = solution_of(puzzle)
        self._delay = delay_at(rate)
        total = self._solution.total
        self.hello = Hello(run_id(puzzle), puzzle, 0, total, 0, puzzle.start)

    def pegs_at(self, step: int) -> Pegs:
        return self._solution.pegs_at(step)

    def read(self, step: int) -> MoveSpan | End:
        left = self._solution.total - step
        if not left:
            return End(step, "solved")
        return SolvedSpan(step, left, self._delay, self._solution)


def delay_at(rate: float) -> float:
    """The seconds between two moves. A rate of 0 means no waiting."""
    if not rate:
        return 0.0
    return 1 / rate


def run_id(puzzle: Puzzle, moves: bytes = b"") -> str:
    """Return a run's id. Resuming compares it, so the formula must never change."""
    positions = f"{format_position(puzzle.start)} {format_position(puzzle.goal)} "
    return hashlib.sha256(positions.encode() + moves).hexdigest()[:16]


def read_log(log: MoveLog, step: int) -> Iterator[MoveSpan | End]:
    """All that the log holds after `step`, and its End if it has one yet."""
    found = log.read(step)
    while isinstance(found, MoveSpan):
        yield found
        found = log.read(found.last_step)
    if found:
        yield found
