"""A run: the `count` moves after `step`, all with one delay and one width in bytes.

Sources hand out runs, not moves, so that cutting, pacing and skipping are arithmetic and no move
is touched until somebody needs its fields. A SolvedRun is only a range, and may hold 2^64-1
moves: take `blocks()` of a run before asking for its bytes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from hanoi_stream.puzzle.rules import Move, Pegs
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.wire import blocks
from hanoi_stream.wire.codec import unpack_all
from hanoi_stream.wire.events import read_action


@dataclass(frozen=True, slots=True)
class SolvedRun:
    """Moves of a shortest solve, computed when asked for."""

    step: int
    count: int
    delay: float
    solution: Solution

    def cut(self, since: int, until: int) -> "SolvedRun":
        return SolvedRun(since, until - since, self.delay, self.solution)

    def blocks(self) -> Iterator["SolvedRun"]:
        return (
            self.cut(*span)
            for span in blocks.block_spans(self.solution, self.step, last_step(self))
        )

    def delayed(self, delay: float) -> "SolvedRun":
        return replace(self, delay=delay)

    def encoded(self) -> bytes:
        return blocks.encode_moves(
            self.solution, self.step, last_step(self), self.delay
        )

    def moves(self) -> Iterator[Move]:
        return self.solution.moves(self.step, last_step(self), self.delay)


@dataclass(frozen=True, slots=True)
class EncodedRun:
    """Moves that were received or read, checked already, in the layout of `blocks`."""

    step: int
    count: int
    delay: float
    data: bytes

    def cut(self, since: int, until: int) -> "EncodedRun":
        width = len(self.data) // self.count
        data = self.data[(since - self.step) * width : (until - self.step) * width]
        return EncodedRun(since, until - since, self.delay, data)

    def blocks(self) -> Iterator["Run"]:
        return pieces(self, blocks.BLOCK)

    def delayed(self, delay: float) -> "EncodedRun":
        return replace(
            self, delay=delay, data=blocks.with_delay(self.data, self.count, delay)
        )

    def encoded(self) -> bytes:
        return self.data

    def moves(self) -> Iterator[Move]:
        for f in unpack_all(self.data):
            better = read_action(f["better"]) if f.get("better") else None
            action = f["disk"], f["from"], f["to"]
            yield Move(
                f["step"],
                *action,
                f["before"],
                f["after"],
                f["delay"],
                "better" in f,
                better,
            )


Run = SolvedRun | EncodedRun


def last_step(run: Run) -> int:
    return run.step + run.count


def tail(run: Run) -> Run:
    """The run's last move alone."""
    return run.cut(last_step(run) - 1, last_step(run))


def runs_after(runs: Iterable[Run], step: int) -> Iterator[Run]:
    """Only their moves after `step`."""
    return (
        run.cut(max(step, run.step), last_step(run))
        for run in runs
        if last_step(run) > step
    )


def pegs_after(run: Run) -> Pegs:
    return next(tail(run).moves()).after


def pieces(run: Run, size: int) -> Iterator[Run]:
    for since in range(run.step, last_step(run), size):
        yield run.cut(since, min(since + size, last_step(run)))


def action_columns(run: Run) -> tuple[bytes, str, str]:
    """The disks, sources and targets of a block's moves, without decoding the rest."""
    data = run.encoded()
    width = len(data) // run.count
    sources, targets = (
        data[at::width].decode() for at in (blocks.SOURCE_AT, blocks.TARGET_AT)
    )
    return data[blocks.DISK_AT :: width], sources, targets


def runs_of(moves: Iterable[Move]) -> Iterator[EncodedRun]:
    """Encode moves, starting a new run wherever the delay or width changes or steps were skipped."""
    for _, group in groupby(
        enumerate(moves), lambda m: (m[1].step - m[0], m[1].delay, m[1].wasteful)
    ):
        alike = [move for _, move in group]
        for part in [[move] for move in alike] if alike[0].wasteful else [alike]:
            data = b"".join(map(blocks.encode_move, part))
            yield EncodedRun(part[0].step - 1, len(part), part[0].delay, data)
