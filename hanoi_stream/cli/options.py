"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from hanoi_stream.notation.formats import FORMATS
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.puzzle.rules import MAX_DISKS
from hanoi_stream.wire.numbers import parse_int

Command = Callable[..., Any]

DEFAULT_FOLDER = "recordings"
SESSION_DISKS = 6


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


puzzle_options = _all(
    click.option("--disks", metavar="N", help="How many disks, 1 to 64."),
    click.option(
        "--start",
        metavar="P",
        help="A peg letter, or stacks like 3//2,1.  [default: A]",
    ),
    click.option("--goal", metavar="P", help="Written like --start.  [default: C]"),
)
window_options = _all(
    click.option("--since", metavar="K", help="Start after step K, or at the `first`."),
    click.option("--limit", metavar="N", help="End after N moves."),
)
first_peg_option = click.option(
    "--first-peg",
    type=click.Choice(["0", "1"]),
    help="The number that a move list gives to peg A.",
)
view_token_option = click.option(
    "--view-token",
    metavar="T",
    envvar="HANOI_STREAM_VIEW_TOKEN",
    help="The token that viewers need.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def format_option(
    help: str, default: str | None = None
) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "format_name",
        type=click.Choice(list(FORMATS)),
        default=default,
        help=help,
    )


def given_by(
    disks: str | None, start: str | None, goal: str | None, first_peg: str | None = None
) -> PuzzleOptions:
    count = None if disks is None else parse_int("disks", disks, 1, MAX_DISKS)
    return PuzzleOptions(
        count, start, goal, None if first_peg is None else int(first_peg)
    )
