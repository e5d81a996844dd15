"""What `check` finds out about one file, be it a move list or a recording."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Damaged
from hanoi_stream.notation.move_list import MoveList, PuzzleOptions
from hanoi_stream.puzzle.judge import Judge
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.files import read_file
from hanoi_stream.sources.list_log import ListLog
from hanoi_stream.stream.log import read_log
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import waste_fields


class IllegalLine(NamedTuple):
    step: int
    line: int | None
    reason: str


@dataclass
class Report:
    """`judge` stands after the legal moves. Without one, `error` says why."""

    file: str
    judge: Judge | None = None
    legal_moves: int = 0
    optimal_moves: int | None = None
    assumed: list[str] = field(default_factory=list)
    illegal: IllegalLine | None = None
    waste_line: int | None = None
    error: str | None = None

    @property
    def verdict(self) -> str:
        if self.judge is None:
            return "unreadable"
        if self.illegal:
            return "illegal"
        if self.judge.remaining:
            return "unsolved"
        if self.judge.first_wasteful:
            return "solved"
        return "optimal"

    def fields(self) -> Fields:
        waste = self.judge and self.judge.first_wasteful
        return {
            "file": self.file,
            "verdict": self.verdict,
            "legal_moves": self.legal_moves,
            "optimal_moves": self.optimal_moves,
            "remaining": self.judge and self.judge.remaining,
            "first_illegal": self.illegal and self.illegal._asdict(),
            "first_wasteful": waste and waste_fields(waste),
            "assumed": self.assumed,
            "error": self.error,
        }


def report_on(name: str, options: PuzzleOptions) -> Report:
    try:
        content = read_file(name, options)
        if not isinstance(content, Recording):
            return _report_on_list(name, content)
        with closing(content):
            return _report_on_recording(name, content)
    except (Damaged, BadRequest) as error:
        return Report(name, error=str(error))


def _report_on_list(name: str, moves: MoveList) -> Report:
    log = ListLog(moves)
    judge = log.judge
    report = Report(
        name, judge, judge.step, Solution(moves.puzzle).total, moves.assumed
    )
    if log.end.message:
        report.illegal = IllegalLine(
            judge.step + 1, moves.lines[judge.step], log.end.message
        )
    if judge.first_wasteful:
        report.waste_line = moves.lines[judge.first_wasteful.step - 1]
    return report


def _report_on_recording(name: str, recording: Recording) -> Report:
    """It is judged from its first position, and its steps keep their numbers."""
    hello = recording.hello
    judge = Judge(hello.pegs, hello.first, hello.goal)
    fewest = Solution(Puzzle(hello.pegs, hello.goal)).total
    report = Report(name, judge, optimal_moves=fewest)
    if hello.first:
        report.assumed.append(
            f"the start is where the recording begins, at step {hello.first}"
        )
    for found in read_log(recording, hello.first):
        if isinstance(found, MoveSpan):
            for block in found.blocks():
                for action in zip(*block.columns(), strict=True):
                    judge.play(*action)
        elif found.reason == "illegal":
            reason = found.message or "it broke a rule"
            report.illegal = IllegalLine(found.step + 1, None, reason)
        elif found.reason == "unfinished":
            report.assumed.append(
                f"the moves end at step {found.step}, where the recording was cut off"
            )
    report.legal_moves = judge.step - hello.first
    return report
