"""Showing an opened source: in the terminal viewer, or as lines."""

import os
import sys
from pathlib import Path

from hanoi_stream.cli.output import note_end, printing
from hanoi_stream.sources.named import Opened
from hanoi_stream.stream.consume import blocks_of
from hanoi_stream.wire.events import End


async def print_stream(opened: Opened, format_name: str | None) -> None:
    async with opened.source.open(opened.window) as feed:
        with printing(
            format_name or "text", feed.hello, opened.window.count(feed.hello)
        ) as printer:
            async for item in blocks_of(feed):
                if isinstance(item, End):
                    printer.end(item)
                else:
                    printer.block(item)


def draws(format_name: str | None) -> bool:
    return (
        format_name is None
        and sys.stdout.isatty()
        and os.environ.get("TERM") != "dumb"
        and _has_keys()
    )


def _has_keys() -> bool:
    try:
        if not os.isatty(0):  # moves may have been piped in
            with Path("/dev/tty").open("rb") as terminal:
                os.dup2(terminal.fileno(), 0)
    except OSError:
        return False
    return True


async def watch(opened: Opened, format_name: str | None) -> None:
    if draws(format_name):
        from hanoi_stream.viewer.app import show

        if end := await show(opened):
            note_end(end)
    else:
        await print_stream(opened, format_name)
