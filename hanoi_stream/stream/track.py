"""A track is a sequence of moves that can be read from any step, with no notion of time."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from hanoi_stream.puzzle.position import Puzzle, format_position
from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.stream.source import Subscription
from hanoi_stream.wire.events import End, Hello
from hanoi_stream.wire.runs import Run, SolvedRun, last_step

Reading = Iterator[Run | End | None]
"""Runs and then an End. None means that a file's writer has not written more yet."""


class MoveLog(Protocol):
    hello: Hello
    """At the track's first step."""

    def pegs_at(self, step: int) -> Pegs: ...

    def read(self, since: int) -> Reading: ...

    def close(self) -> None: ...


class SolveLog:
    """The shortest solve of a puzzle, with the delays of `rate` moves a second (0: none)."""

    def __init__(self, puzzle: Puzzle, rate: float = 0) -> None:
        self._solution = solution_of(puzzle)
        self._delay = 1 / rate if rate else 0.0
        self.hello = Hello(
            run_id(puzzle), puzzle, 0, self._solution.total, 0, puzzle.start
        )

    def pegs_at(self, step: int) -> Pegs:
        return self._solution.pegs_at(step)

    def read(self, since: int) -> Reading:
        total = self._solution.total
        if since < total:
            yield SolvedRun(since, total - since, self._delay, self._solution)
        yield End(total, "solved")

    def close(self) -> None:
        pass


def run_id(puzzle: Puzzle, moves: bytes = b"") -> str:
    """Stored in recordings and compared on resuming, so the recipe must never change."""
    return hashlib.sha256(
        f"{format_position(puzzle.start)} {format_position(puzzle.goal)} ".encode()
        + moves
    ).hexdigest()[:16]


def read_window(track: MoveLog, window: Subscription) -> tuple[Hello, Reading]:
    since = window.locate(track.hello)
    hello = replace(track.hello, step=since, pegs=track.pegs_at(since))
    stop = window.stop(hello)
    return hello, track.read(since) if stop is None else read_until(track, since, stop)


def read_until(track: MoveLog, since: int, stop: int) -> Reading:
    """Read up to step `stop`, and not a byte further."""
    reading = track.read(since)
    while since < stop:
        item = next(reading)
        if isinstance(item, End):
            yield item
            return
        if item is not None:
            item = item.cut(since, min(stop, last_step(item)))
            since = last_step(item)
        yield item
    yield End(stop, "limit")
