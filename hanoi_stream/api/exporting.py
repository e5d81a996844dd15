"""`export` and `show`, in the public API."""

import html
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hanoi_stream.exports.exporter import Exporter
from hanoi_stream.sources.opening import SourceName, open_source
from hanoi_stream.stream.playhead import UNPACED
from hanoi_stream.stream.subscription import Since, Subscription
from hanoi_stream.wire.values import parse_float, parse_int

_FRAME_STYLE = "width:100%;height:620px;border:1px solid #8884;border-radius:8px"


class NotebookPlayer:
    """A player for a notebook, in a frame that keeps it apart from other cells."""

    def __init__(self, page: str) -> None:
        self._page = page

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Tower of Hanoi" sandbox="allow-scripts" '
            f'style="{_FRAME_STYLE}" srcdoc="{html.escape(self._page)}"></iframe>'
        )

    def __repr__(self) -> str:
        return "<a Tower of Hanoi player, which a notebook shows>"


def export(
    source: SourceName,
    path: str | os.PathLike[str],
    *,
    step: int | None = None,
    since: Since = None,
    limit: int | None = None,
    rate: float | None = None,
    force: bool = False,
) -> None:
    """Write a player (`.html`), an animation (`.gif`) or one move (`.svg`, `.png`).

    Raises Exists if `path` does, unless told to `force` it, and BadRequest if the
    source is too long. A failure leaves no file.
    """
    with _opened(source, step, since, limit, rate) as job:
        job.write(Path(path), force=force)


def show(
    source: SourceName,
    *,
    step: int | None = None,
    since: Since = None,
    limit: int | None = None,
    rate: float | None = None,
) -> NotebookPlayer:
    """The player for a source, as the last value of a notebook's cell."""
    with _opened(source, step, since, limit, rate) as job:
        return NotebookPlayer(job.page())


@contextmanager
def _opened(
    name: SourceName,
    step: int | None,
    since: Since,
    limit: int | None,
    rate: float | None,
) -> Iterator[Exporter]:
    if step is not None:
        step = parse_int("step", step)
    if rate is not None:
        rate = parse_float("rate", rate)
    with open_source(name, Subscription.parse(since, limit), UNPACED) as (source, part):
        yield Exporter(source, part, step, rate)
