import anyio
import click

from hanoi_stream.cli.options import (
    first_peg_option,
    format_option,
    given_by,
    puzzle_options,
    view_token_option,
    window_options,
)
from hanoi_stream.cli.source import open_source
from hanoi_stream.cli.watch import watch
from hanoi_stream.client.socket import DEFAULT_URL
from hanoi_stream.sources.named import is_url
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Subscription


@click.command()
@click.argument("source", required=False)
@puzzle_options
@first_peg_option
@window_options
@click.option(
    "--rate",
    metavar="R",
    help="Moves a second; 0 is no waiting. A live session has its own.",
)
@format_option("Print lines in this format instead of drawing.")
@view_token_option
def view(
    source: str | None,
    since: str | None,
    limit: str | None,
    rate: str | None,
    format_name: str | None,
    view_token: str | None,
    **puzzle: str | None,
) -> None:
    """Watch SOURCE: a server's URL (by default the local one), a recording, a move list, or a puzzle."""
    options = given_by(**puzzle)
    if source is None and not options.names_puzzle:
        source = f"{DEFAULT_URL}/live/main"
    pace = None if rate is None and source and is_url(source) else Pace.checked(rate)
    with open_source(
        source, options, Subscription.checked(since, limit), pace, view_token
    ) as opened:
        anyio.run(watch, opened, format_name)
