"""What a picture shows, with no word about where or how large."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Stacks = Mapping[str, Sequence[int]]
"""The disks on the pegs A, B and C, each bottom to top."""


class Arrow(NamedTuple):
    source: str
    target: str
    tone: Literal["plain", "good", "bad"] = "plain"


class Flight(NamedTuple):
    """The top disk of `source` in the air, a `share` (0 to 1) of its way along."""

    source: str
    target: str
    share: float


class Panel(NamedTuple):
    """One board under its caption. The disk `marked` stands out."""

    caption: str
    stacks: Stacks
    marked: int | None = None
    arrow: Arrow | None = None
    flight: Flight | None = None

    @property
    def disks(self) -> int:
        return sum(map(len, self.stacks.values()))


class Note(NamedTuple):
    tone: Literal["warn", "bad"]
    text: str


class Scene(NamedTuple):
    """All that one picture shows.

    `calls` are those of `program` if it is named, and the outermost comes first.
    """

    title: str
    panels: Sequence[Panel]
    subtitle: str = ""
    notes: Sequence[Note] = ()
    calls: Sequence[str] = ()
    program: str = ""


def move_title(
    step: int, action: str, *, total: int | None = None, undo: bool, wasteful: bool
) -> str:
    title = f"Move {step:,}: {action}"
    if total is not None:
        title = f"Move {step:,} of {total:,}: {action}"
    marks = []
    if undo:
        marks.append("undo")
    if wasteful:
        marks.append("wasteful")
    if marks:
        title += f" ({', '.join(marks)})"
    return title


def waste_note(step: int, advice: str) -> Note:
    return Note("warn", f"Move {step:,} is the first wasteful one; {advice}.")


def before_and_after(
    before: Stacks, after: Stacks, source: str, target: str
) -> list[Panel]:
    disk = before[source][-1]
    return [
        Panel("Before", before, disk, Arrow(source, target)),
        Panel("After", after, disk),
    ]
