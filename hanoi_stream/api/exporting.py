"""`export` and `show`, in the public API."""

import html
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from hanoi_stream.exports.exporter import Exporter, write
from hanoi_stream.sources.opening import SourceName, open_source, title_of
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
    source: SourceName | Sequence[SourceName] | Mapping[str, SourceName],
    path: str | os.PathLike[str],
    *,
    step: int | None = None,
    since: Since = None,
    limit: int | None = None,
    rate: float | None = None,
    chart: bool = False,
    force: bool = False,
) -> None:
    """Write a player (`.html`), an animation (`.gif`) or one move (`.svg`, `.png`).

    A `.csv` of the moves, or a `chart` of them, also takes several sources: as a list,
    or as a dict that names them.

    Raises Exists if `path` does, unless told to `force` it, and BadRequest if the
    source is too long. A failure leaves no file.
    """
    if isinstance(source, Mapping):
        named = [(str(name), each) for name, each in source.items()]
    elif isinstance(source, Sequence) and not isinstance(source, str):
        named = [(title_of(each), each) for each in source]
    else:
        named = [(title_of(source), source)]
    jobs = [(name, _opened(each, step, since, limit, rate)) for name, each in named]
    write(jobs, Path(path), chart=chart, force=force)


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
