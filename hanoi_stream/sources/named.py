"""What the user named, opened as a source."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import NamedTuple

from hanoi_stream.client.remote import RETRY_FOR, Remote
from hanoi_stream.client.socket import public_url, split_url
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.sources.files import guesses_about, open_file
from hanoi_stream.stream.playback import UNPACED, Pace, Playback
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog
from hanoi_stream.wire.numbers import parse_float

Named = Puzzle | str | os.PathLike[str]

_NOTHING = PuzzleOptions()


class Opened(NamedTuple):
    title: str
    source: Playback | Remote
    window: Subscription
    assumed: Sequence[str] = ()


def is_url(named: Named) -> bool:
    return isinstance(named, str) and re.match(r"[A-Za-z]+://", named) is not None


@contextmanager
def open_named(
    named: Named,
    window: Subscription,
    pace: Pace | None = None,
    given: PuzzleOptions = _NOTHING,
    *,
    view_token: str | None = None,
    retry_for: float = RETRY_FOR,
) -> Iterator[Opened]:
    """Without a pace, a URL keeps its own and the rest do not wait. `window` overrides a URL's query."""
    rate = pace.rate if pace and pace.rate else 0
    if isinstance(named, Puzzle):
        yield Opened(
            str(named), Playback(SolveLog(named, rate), pace or UNPACED), window
        )
    elif is_url(named):
        remote = Remote(
            split_url(str(named)), parse_float("retry_for", retry_for, zero=True)
        )
        if view_token and "token" not in remote.query:
            remote = remote.asking(token=view_token)
        asked = {
            key: remote.query.get(key) if value is None else value
            for key, value in asdict(window).items()
        }
        yield Opened(
            public_url(remote.url),
            remote.paced(pace) if pace else remote,
            Subscription.checked(**asked),
        )
    else:
        with closing(open_file(os.fspath(named), given, rate)) as file:
            yield Opened(
                os.fspath(named),
                Playback(file, pace or UNPACED),
                window,
                guesses_about(file),
            )
