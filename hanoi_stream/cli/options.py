"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import click

from hanoi_stream.notation.formats import FORMATS
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_DISKS
from hanoi_stream.wire.numbers import whole

Command = Callable[..., Any]


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


puzzle_options = _all(
    click.option("--disks", metavar="N", help="How many disks, 1 to 64."),
    click.option("--start", metavar="P", help="A peg letter, or stacks like 3//2,1.  [default: A]"),
    click.option("--goal", metavar="P", help="Written like --start.  [default: C]"),
)
window_options = _all(
    click.option("--since", metavar="K", help="Start after step K, or at the `first`."),
    click.option("--limit", metavar="N", help="End after N moves."),
)
view_token_option = click.option(
    "--view-token", metavar="T", envvar="HANOI_STREAM_VIEW_TOKEN", help="The token that viewers need."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def format_option(help: str, default: str | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--format", "format_name", type=click.Choice(list(FORMATS)), default=default, help=help
    )


class PuzzleOptions(NamedTuple):
    disks: str | None
    start: str | None
    goal: str | None

    @property
    def given(self) -> bool:
        return self != (None, None, None)

    def puzzle(self, default_disks: int | None = None) -> Puzzle:
        """`default_disks` holds unless --disks or a spelled-out position says otherwise."""
        start, goal = ("A" if self.start is None else self.start), ("C" if self.goal is None else self.goal)
        if self.disks is not None:
            return Puzzle(start, goal, disks=whole("disks", self.disks, 1, MAX_DISKS))
        towers = len(start.strip()) == len(goal.strip()) == 1
        return Puzzle(start, goal, disks=default_disks if towers else None)
