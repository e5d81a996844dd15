from collections.abc import Iterator
from contextlib import contextmanager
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
from hanoi_stream.exports.exporter import Exporter, write
from hanoi_stream.host.terminals import expand_wildcards
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.sources.opening import title_of
from hanoi_stream.stream.playhead import UNPACED
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.words import format_size


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("-o", "--output", required=True, type=PATH, help="The file to write.")
@puzzle_options
@list_options
@subscription_options
@click.option("--step", type=STEP, help="The move to draw, or to open the player at.")
@click.option("--rate", type=number("r"), help="Moves a second, in place of their own.")
@click.option(
    "--chart", is_flag=True, help="Draw the moves that remain, a line a source."
)
@click.option("--force", is_flag=True, help="Overwrite the file.")
@view_token_option
def export(
    sources: tuple[str, ...],
    output: Path,
    puzzle: PuzzleOptions,
    subscription: Subscription,
    step: int | None,
    rate: float | None,
    chart: bool,
    force: bool,
    view_token: str | None,
) -> None:
    """Make a file of SOURCE: a URL, a recording, a move list, or a puzzle.

    Its ending says which: .html is a player that needs nothing installed, .gif an
    animation, and .svg or .png a picture of one move. A .csv has a row for each move.
    That and a --chart take several sources.
    """

    @contextmanager
    def opened(name: str | None) -> Iterator[Exporter]:
        opening = open_argument(name, puzzle, subscription, UNPACED, view_token)
        with opening as (source, part), progress_bar("Exporting") as progress:
            yield Exporter(source, part, step, rate, progress)

    jobs = [(title_of(name), opened(name)) for name in expand_wildcards(sources)]
    if not jobs:
        title = str(puzzle.puzzle()) if puzzle.names_puzzle else ""
        jobs = [(title, opened(None))]
    write(jobs, output, chart=chart, force=force)
    note(f"Wrote {output} ({format_size(output.stat().st_size)}).")
