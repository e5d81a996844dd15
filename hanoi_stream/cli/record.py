from functools import partial
from pathlib import Path

import anyio
import click

from hanoi_stream.cli.options import (
    first_peg_option,
    given_by,
    puzzle_options,
    view_token_option,
    window_options,
)
from hanoi_stream.cli.output import note, note_end, progress_bar
from hanoi_stream.cli.source import open_source
from hanoi_stream.client.remote import RETRY_FOR
from hanoi_stream.recording.recorder import size_in_words, write_recording
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Subscription
from hanoi_stream.wire.numbers import parse_float


@click.command()
@click.argument("source", required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="The file to write.",
)
@puzzle_options
@first_peg_option
@window_options
@click.option("--rate", metavar="R", help="Moves a second. A live session has its own.")
@click.option("--resume", is_flag=True, help="Go on with an unfinished file.")
@click.option("--force", is_flag=True, help="Overwrite the file.")
@click.option(
    "--retry-for",
    metavar="S",
    default=str(RETRY_FOR),
    show_default=True,
    help="Seconds to wait for a lost server.",
)
@view_token_option
def record(
    source: str | None,
    output: Path,
    since: str | None,
    limit: str | None,
    rate: str | None,
    resume: bool,
    force: bool,
    retry_for: str,
    view_token: str | None,
    **puzzle: str | None,
) -> None:
    """Record SOURCE, from its earliest step: a server's URL, a recording, a move list, or a puzzle."""
    pace = None if rate is None else Pace.checked(rate)
    patience = parse_float("--retry-for", retry_for, zero=True)
    given, window = given_by(**puzzle), Subscription.checked(since, limit)
    with open_source(source, given, window, pace, view_token, patience) as opened:
        write = partial(
            write_recording,
            opened.source,
            opened.window,
            output,
            resume=resume,
            force=force,
        )
        try:
            with progress_bar("Recording") as progress:
                end = anyio.run(partial(write, progress=progress))
        except KeyboardInterrupt:
            if output.exists():
                note(f"Interrupted. {output} is valid; go on with --resume.")
            raise
    note_end(end)
    note(
        f"{output} reaches step {end.step} ({end.reason}) in {size_in_words(output.stat().st_size)}."
    )
