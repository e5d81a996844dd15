"""What `check` finds out about one file, be it a move list or a recording."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Damaged
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.puzzle.judge import Attempt, Judgement, judge
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Waste
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.files import read_file
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import End, waste_fields
from hanoi_stream.wire.runs import action_columns


class Illegal(NamedTuple):
    step: int
    line: int | None
    reason: str


@dataclass
class Report:
    """Without a judgement, `error` says why the file cannot be read."""

    file: str
    judgement: Judgement | None = None
    assumed: list[str] = field(default_factory=list)
    illegal: Illegal | None = None
    waste: Waste | None = None
    waste_line: int | None = None
    error: str | None = None

    @property
    def verdict(self) -> str:
        if self.judgement is None:
            return "unreadable"
        if self.illegal:
            return "illegal"
        return (
            "unsolved"
            if self.judgement.remaining
            else "solved"
            if self.waste
            else "optimal"
        )

    def fields(self) -> Fields:
        judgement = self.judgement
        return {
            "file": self.file,
            "verdict": self.verdict,
            "legal_moves": judgement.legal if judgement else 0,
            "optimal_moves": judgement and judgement.optimal,
            "remaining": judgement and judgement.remaining,
            "first_illegal": self.illegal and self.illegal._asdict(),
            "first_wasteful": self.waste and waste_fields(self.waste),
            "assumed": self.assumed,
            "error": self.error,
        }


def report_on(name: str, given: PuzzleOptions) -> Report:
    try:
        content = read_file(name, given)
        if isinstance(content, Recording):
            with closing(content):
                return _on_recording(name, content)
    except (Damaged, BadRequest) as error:
        return Report(name, error=str(error))
    found = judge(content.puzzle, content.attempts)
    illegal = (
        Illegal(found.legal + 1, content.lines[found.legal], found.foul)
        if found.foul
        else None
    )
    waste_line = content.lines[found.waste.step - 1] if found.waste else None
    return Report(name, found, content.assumed, illegal, found.waste, waste_line)


def _on_recording(name: str, recording: Recording) -> Report:
    """It is judged from its first position, and its steps keep their numbers."""
    hello, report = recording.hello, Report(name)
    if hello.first:
        report.assumed.append(
            f"the start is where the recording begins, at step {hello.first}"
        )

    def attempts() -> Iterator[Attempt]:
        for item in recording.read(hello.first):
            if not isinstance(item, End | None):
                yield from zip(*action_columns(item), strict=True)
            elif item and item.reason == "illegal":
                report.illegal = Illegal(
                    item.step + 1, None, item.message or "it broke a rule"
                )
            elif item and item.reason == "unfinished":
                report.assumed.append(
                    f"the moves end at step {item.step}, where the recording was cut off"
                )

    report.judgement = judge(Puzzle(hello.pegs, hello.goal), attempts())
    if waste := report.judgement.waste:
        report.waste = waste._replace(step=hello.first + waste.step)
    return report
