"""A command's SOURCE and options, opened."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from hanoi_stream.cli.output import note_assumed
from hanoi_stream.client.remote import RETRY_FOR
from hanoi_stream.errors import BadRequest
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.sources.named import Named, Opened, is_url, open_named
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Subscription


@contextmanager
def open_source(
    source: str | None,
    given: PuzzleOptions,
    window: Subscription,
    pace: Pace | None,
    view_token: str | None,
    retry_for: float = RETRY_FOR,
) -> Iterator[Opened]:
    if source is None and not given.names_puzzle:
        raise click.UsageError(
            "Name a source: a URL, a file, or a puzzle such as --disks 5"
        )
    if source is not None and is_url(source) and given.names_puzzle:
        raise BadRequest(
            "that source has a puzzle of its own; leave out --disks, --start and --goal"
        )
    named: Named = given.puzzle() if source is None else source
    with open_named(
        named, window, pace, given, view_token=view_token, retry_for=retry_for
    ) as opened:
        note_assumed(opened.assumed)
        yield opened
