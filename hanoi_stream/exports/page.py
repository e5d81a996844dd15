"""A clip as one HTML file: the server's own page, with the moves in it.

`web/exported.js` reads the data. Its moves are compact, since there may be 100,000:

- `routes` has two letters for each move. Disks and pegs follow from those.
- `delays` and `extras` list only what changes, by the move's index.
- `calls` says of each move how many open calls it keeps of the move before, and then
  which it adds: each is an index into `words`, and the step at which it opened.
"""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote

from hanoi_stream.exports.bundle import bundle, read_asset, without_comments
from hanoi_stream.exports.clip import Clip
from hanoi_stream.puzzle.calls import ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.stream.progress import Progress
from hanoi_stream.wire.codec import Fields, to_json
from hanoi_stream.wire.events import (
    end_fields,
    extra_fields,
    hello_fields,
    stack_fields,
)
from hanoi_stream.wire.programs import call_fields

MAX_PAGE_MOVES = 100_000

_ENTRY = "exported.js"
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([\w.-]+)">')
_SERVER_ONLY = re.compile(
    r'<main id="(?:lobby|hand)".*?</main>|<dialog .*?</dialog>', re.DOTALL
)


def page(clip: Clip, step: int | None, rate: float | None, progress: Progress) -> str:
    """It opens paused at `step`, and plays at `rate` or else at the moves' own pace."""
    stream = {
        "title": clip.title,
        "step": step,
        "rate": rate,
        "hello": hello_fields(clip.hello),
        "end": end_fields(clip.end),
    }
    scripts = (
        _data("stream", stream)
        + _data("moves", _compact_moves(clip, progress))
        + f'<script type="module">\n{bundle(_ENTRY)}</script>'
    )
    head, _, rest = _frame().partition('<script type="module" src="main.js"></script>')
    title = f"<title>{html.escape(clip.title)}</title>"
    return head.replace("<title>hanoi-stream</title>", title) + scripts + rest


def _data(id: str, fields: Fields) -> str:
    # Within a script, only "<" could end it or change how it is parsed.
    text = to_json(fields).replace("<", "\\u003c")
    return f'<script id="{id}" type="application/json">{text}</script>\n'


def _frame() -> str:
    """The page with its styles and its icon in it."""

    def inline(link: re.Match[str]) -> str:
        return f"<style>\n{without_comments(read_asset(link[1]))}</style>"

    text = _STYLESHEET.sub(inline, _SERVER_ONLY.sub("", read_asset("index.html")))
    icon = "data:image/svg+xml," + quote(read_asset("icon.svg"))
    return text.replace('"icon.svg"', f'"{icon}"')


def _compact_moves(clip: Clip, progress: Progress) -> Fields:
    solution = solution_of(clip.hello.puzzle)
    routes, calls = [], _Calls()
    delays: dict[int, float] = {}
    extras: dict[int, Fields] = {}
    delay = 0.0
    for index, move in enumerate(clip.moves()):
        routes.append(move.source + move.target)
        if move.delay != delay:
            delay = delays[index] = move.delay
        if move.wasteful or move.undo:
            extras[index] = extra_fields(move.wasteful, move.better, move.undo)
        if clip.hello.program:
            calls.add(move.calls or ())
        else:
            calls.add(solution.calls_behind(move) or ())
        progress(index + 1, clip.count)
    return {
        "routes": "".join(routes),
        "delays": delays,
        "extras": extras,
        "calls": calls.changes,
        "words": list(map(_word_fields, calls.words)),
    }


class _Calls:
    def __init__(self) -> None:
        self.changes: list[list[int]] = []
        self.words: dict[Call | ProgramCall, int] = {}
        self._open: list[Call | ProgramCall] = []

    def add(self, open_calls: Iterable[Call | ProgramCall]) -> None:
        before, self._open = self._open, list(open_calls)
        kept = min(len(before), len(self._open))
        while before[:kept] != self._open[:kept]:
            kept -= 1
        change = [kept]
        for call in self._open[kept:]:
            since = 0
            if isinstance(call, ProgramCall):
                since, call = call.since, call._replace(since=0)
            change += [self.words.setdefault(call, len(self.words)), since]
        self.changes.append(change)


def _word_fields(call: Call | ProgramCall) -> Fields:
    return call_fields(call) if isinstance(call, ProgramCall) else stack_fields(call)
