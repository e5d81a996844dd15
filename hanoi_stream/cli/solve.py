import click

from hanoi_stream.cli.options import (
    format_option,
    given_by,
    puzzle_options,
    window_options,
)
from hanoi_stream.cli.output import printing
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog, read_window
from hanoi_stream.wire.events import End


@click.command()
@puzzle_options
@window_options
@format_option("How to write the moves.  [default: text]", "text")
def solve(
    since: str | None, limit: str | None, format_name: str, **puzzle: str | None
) -> None:
    """Print the shortest solve of a puzzle, with no waiting."""
    window = Subscription.checked(since, limit)
    hello, reading = read_window(SolveLog(given_by(**puzzle).puzzle()), window)
    with printing(format_name, hello, window.count(hello)) as printer:
        for item in reading:
            if isinstance(item, End):
                printer.end(item)
            elif item:
                for block in item.blocks():
                    printer.block(block)
