from pathlib import Path

import click

from hanoi_stream.cli.options import (
    PATH,
    STEP,
    list_options,
    number,
    puzzle_options,
    subscription_options,
    view_token_option,
)
from hanoi_stream.cli.output import note, progress_bar
from hanoi_stream.cli.source_argument import open_argument
from hanoi_stream.exports.exporter import Exporter
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.stream.playhead import UNPACED
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.words import format_size


@click.command()
@click.argument("source", required=False)
@click.option("-o", "--output", required=True, type=PATH, help="The file to write.")
@puzzle_options
@list_options
@subscription_options
@click.option("--step", type=STEP, help="The move to draw, or to open the player at.")
@click.option("--rate", type=number("r"), help="Moves a second, in place of their own.")
@click.option("--force", is_flag=True, help="Overwrite the file.")
@view_token_option
def export(
    source: str | None,
    output: Path,
    puzzle: PuzzleOptions,
    subscription: Subscription,
    step: int | None,
    rate: float | None,
    force: bool,
    view_token: str | None,
) -> None:
    """Make a file of SOURCE: a URL, a recording, a move list, or a puzzle.

    Its ending says which: .html is a player that needs nothing installed, .gif an
    animation, and .svg or .png a picture of one move.
    """
    opening = open_argument(source, puzzle, subscription, UNPACED, view_token)
    with opening as (opened, part), progress_bar("Exporting") as progress:
        Exporter(opened, part, step, rate, progress).write(output, force=force)
    note(f"Wrote {output} ({format_size(output.stat().st_size)}).")
