"""A source as a file that stands alone: a player, an animation or a picture."""

import html
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from anyio.from_thread import start_blocking_portal

from hanoi_stream.disk import write_whole
from hanoi_stream.errors import BadRequest, Exists, Unavailable
from hanoi_stream.live.timeline import DEFAULT_RATE
from hanoi_stream.puzzle.rules import MAX_STEP
from hanoi_stream.puzzle.solver import check_step
from hanoi_stream.sources import pictures
from hanoi_stream.sources.clip import Clip, look_at, read_clip
from hanoi_stream.sources.opening import AnySource, SourceName, open_source
from hanoi_stream.sources.page import MAX_PAGE_MOVES, page
from hanoi_stream.stream.playhead import UNPACED
from hanoi_stream.stream.progress import Progress, no_progress
from hanoi_stream.stream.subscription import Since, Subscription
from hanoi_stream.wire.events import Hello
from hanoi_stream.wire.numbers import parse_float, parse_int

T = TypeVar("T")

_ENDINGS = (".html", ".gif", ".svg", ".png")
_TOO_QUICK = 0.05  # seconds a move, as a program plays
_FRAME_STYLE = "width:100%;height:620px;border:1px solid #8884;border-radius:8px"


@dataclass(frozen=True)
class Export:
    """A `part` of a source, with the `step` to show and the `rate` to play at."""

    source: AnySource
    part: Subscription
    step: int | None = None
    rate: float | None = None
    progress: Progress = no_progress

    def write(self, path: Path, *, force: bool) -> None:
        """The path's ending says what to make."""
        ending = path.suffix.lower()
        if ending not in _ENDINGS:
            raise BadRequest(f"{path} must end in one of {', '.join(_ENDINGS)}")
        _check_free(path, force)
        if ending == ".html":
            data = self.page().encode()
        elif ending == ".gif":
            data = self._animation()
        else:
            data = self._picture("svg" if ending == ".svg" else "png")
        _check_free(path, force)  # drawing may have taken a while
        try:
            write_whole(path, data)
        except OSError as error:
            raise Unavailable(f"cannot write {path}: {error.strerror}") from None

    def page(self) -> str:
        clip = self._read(MAX_PAGE_MOVES)
        if self.step is not None:
            check_step("step", self.step, clip.hello.step, _last_shown(clip.hello))
        rate = self.rate
        seconds = sum(span.count * span.delay for span in clip.spans)
        if rate is None and clip.hello.game and seconds < _TOO_QUICK * clip.count:
            rate = DEFAULT_RATE
        return page(clip, self.step, rate, self.progress)

    def _animation(self) -> bytes:
        if self.step is not None:
            raise BadRequest(
                "a GIF has no --step; choose its moves by --since and --limit"
            )
        clip = self._read(pictures.MAX_GIF_MOVES)
        moves = list(clip.moves())
        return pictures.animation(clip.hello, moves, clip.end, self.rate, self.progress)

    def _picture(self, kind: Literal["svg", "png"]) -> bytes:
        source, stream = _wait(look_at, self.source, self.part.id)
        one_move = Subscription(self._step_to_draw(stream) - 1, limit=1)
        clip = _wait(read_clip, source, stream, one_move, 1, no_progress)
        # A picture says which move of how many it is.
        hello = replace(clip.hello, total=stream.total)
        for move in clip.moves():
            return pictures.move_picture(hello, move, kind)
        if clip.end.reason == "limit" and self.step is not None:
            raise BadRequest(f"move {clip.end.step + 1} has not been made yet")
        return pictures.ending_picture(hello, clip.last_pegs, clip.end, kind)

    def _step_to_draw(self, stream: Hello) -> int:
        """Unless one is asked for, the first bad move, or else the first move."""
        since = (
            stream.first if self.part.since is None else self.part.first_step(stream)
        )
        last = _last_shown(stream)
        if self.part.limit is not None:
            last = min(last, since + self.part.limit)
        if self.step is not None:
            check_step("step", self.step, since + 1, last)
            return self.step
        for bad in (stream.first_wasteful, stream.first_illegal):
            if bad and since < bad.step <= last:
                return bad.step
        return since + 1

    def _read(self, most: int) -> Clip:
        source, stream = _wait(look_at, self.source, self.part.id)
        return _wait(
            read_clip, source, stream, self.part, most, self.progress, self.step
        )


class Player:
    """What `show` gives. Its frame keeps it apart from all else in the notebook."""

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
) -> Player:
    """The player for a source, as the last value of a notebook's cell."""
    with _opened(source, step, since, limit, rate) as job:
        return Player(job.page())


@contextmanager
def _opened(
    name: SourceName,
    step: int | None,
    since: Since,
    limit: int | None,
    rate: float | None,
) -> Iterator[Export]:
    if step is not None:
        step = parse_int("step", step)
    if rate is not None:
        rate = parse_float("rate", rate)
    with open_source(name, Subscription.parse(since, limit), UNPACED) as (source, part):
        yield Export(source, part, step, rate)


def _wait(read: Callable[..., Awaitable[T]], *args: object) -> T:
    """Only reading needs an event loop. Drawing stays in this thread, for Ctrl-C."""
    with start_blocking_portal() as portal:
        return portal.call(read, *args)


def _check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise BadRequest(f"{path} is a folder; name a file")
    if os.path.lexists(path) and not force:
        raise Exists(f"{path} exists; overwrite it with --force")


def _last_shown(hello: Hello) -> int:
    """An illegal move is shown as one more step."""
    if hello.total is None:
        return MAX_STEP
    return hello.total + bool(hello.first_illegal)
