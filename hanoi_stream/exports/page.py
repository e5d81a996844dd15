"""A clip as one HTML file: the server's own page, with the moves in it.

The page's modules go into it unchanged. They import each other by names like
`#web/player/player.js`, and an import map gives each name a `data:` URL.

`web/exported.js` reads the data. Its moves are compact, since there may be 100,000:

- `routes` has two letters for each move. Disks and pegs follow from those.
- `delays` and `extras` list only what changes, by the move's index.
- `calls` says of each move how many open calls it keeps of the move before, and then
  which it adds: each is an index into `words`, and the step at which it opened.
"""

import html
import re
from collections.abc import Iterable
from importlib.resources import files
from urllib.parse import quote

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

_WEB = files("hanoi_stream") / "web"
_ENTRY = "exported.js"
# These need no server, and import from no other folder. .lint/biome.json checks that.
_FOLDERS = ("shared", "board", "calls", "review", "player", "hand")
_PLAIN_IN_URL = " !$&'()*+,/:;=>@[]^`{|}"
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="(.+?)">')
_SERVER_ONLY = re.compile(
    r'<main id="lobby".*?</main>|<aside .*?</aside>'
    r"|<dialog .*?</dialog>|<script .*?</script>",
    re.DOTALL,
)


def page(clip: Clip, step: int | None, rate: float | None, progress: Progress) -> str:
    """Return the HTML of a player that opens paused at `step`.

    It plays at `rate`, or else at the moves' own pace.
    """
    stream = {
        "title": clip.title,
        "step": step,
        "rate": rate,
        "hello": hello_fields(clip.hello),
        "end": end_fields(clip.end),
    }
    scripts = [
        _data("stream", stream),
        _data("moves", _compact_moves(clip, progress)),
        f"<script>{_read('old-browser.js')}</script>",
        f'<script type="importmap">{to_json(_import_map())}</script>',
        f'<script type="module">import "#web/{_ENTRY}";</script>',
    ]
    title = f"<title>{html.escape(clip.title)}</title>"
    head, _, body = _frame().partition("</head>")
    head = head.replace("<title>hanoi-stream</title>", title)
    return "\n".join([head, *scripts, "</head>", body])


def _import_map() -> Fields:
    paths = [_ENTRY]
    for folder in _FOLDERS:
        names = sorted(file.name for file in (_WEB / folder).iterdir())
        paths += [f"{folder}/{name}" for name in names if name.endswith(".js")]
    urls = {f"#web/{path}": _data_url(path, "text/javascript") for path in paths}
    return {"imports": urls}


def _data_url(path: str, media_type: str) -> str:
    # Escaping only what must be is a quarter shorter than base64.
    return f"data:{media_type},{quote(_read(path), safe=_PLAIN_IN_URL)}"


def _read(path: str) -> str:
    return _WEB.joinpath(*path.split("/")).read_text(encoding="utf-8")


def _data(id: str, fields: Fields) -> str:
    # Within a script, only "<" could end it or change how it is parsed.
    text = to_json(fields).replace("<", "\\u003c")
    return f'<script id="{id}" type="application/json">{text}</script>'


def _frame() -> str:
    """Return index.html with its styles and icon inside, and without its scripts."""

    def inline(link: re.Match[str]) -> str:
        return f"<style>\n{_read(link[1])}</style>"

    text = _STYLESHEET.sub(inline, _SERVER_ONLY.sub("", _read("index.html")))
    icon = _data_url("icon.svg", "image/svg+xml")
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
        "words": [_word_fields(call) for _, call in calls.words],
    }


class _Calls:
    def __init__(self) -> None:
        self.changes: list[list[int]] = []
        # A lone move equals its call as a tuple, so the type is part of the key.
        self.words: dict[tuple[type, Call | ProgramCall], int] = {}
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
            change += [
                self.words.setdefault((type(call), call), len(self.words)),
                since,
            ]
        self.changes.append(change)


def _word_fields(call: Call | ProgramCall) -> Fields:
    return call_fields(call) if isinstance(call, ProgramCall) else stack_fields(call)
