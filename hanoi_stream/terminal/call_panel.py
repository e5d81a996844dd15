"""The panel of open calls, with the present line of a traced program."""

import re
from functools import lru_cache

from rich.text import Text

from hanoi_stream.errors import printable
from hanoi_stream.puzzle.calls import Program, ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.terminal.open_calls import Frame, Moment, frames_at
from hanoi_stream.terminal.picture import call_lines, program_call_lines
from hanoi_stream.terminal.player import Player
from hanoi_stream.wire.events import Hello

_MOST_CALLS = 6  # beneath the pegs; a wide screen has them at the side
_OUTER_CALLS = 2  # a program has such as `main` around its recursion
_TAB = 4


def rows_wanted(hello: Hello) -> int:
    if hello.program is None:
        return min(hello.disks, _MOST_CALLS)
    return min(hello.disks + _OUTER_CALLS, _MOST_CALLS - 1) + 1


def calls(player: Player, moment: Moment | None, width: int, height: int) -> list[Text]:
    hello = player.hello
    if hello is None:
        return []
    if moment:
        frames: list[Frame] | None = moment.frames
    elif player.shows_illegal:
        frames = frames_at(hello, player.ending)
    else:
        frames = frames_at(hello, player.move)

    if not frames:
        return [Text(f"  {_why_no_calls(player, moment, hello)}", "dim")]
    if hello.program is None:
        return call_lines([f for f in frames if isinstance(f, Call)], width, height)

    traced = tuple(f for f in frames if isinstance(f, ProgramCall))
    blame = hello.program.blame
    shown_step = player.step + 1 if player.shows_illegal else player.step
    source = [_source_line(hello.program, traced[-1].line, " ", "bold")]
    if blame and blame.step == shown_step and not moment:
        wrong = _source_line(hello.program, blame.line, "✗", "bold red")
        source = [wrong] if blame.line == traced[-1].line else [*source, wrong]
    for line in source:
        line.truncate(max(1, width), overflow="ellipsis")
    lines = program_call_lines(traced, width, max(1, height - len(source))) + source
    return lines[-height:]


def _why_no_calls(player: Player, moment: Moment | None, hello: Hello) -> str:
    if moment:
        return "No call is open."
    if player.shows_illegal:
        return "No call makes this move."
    if player.move is None:
        return "The calls open with the first move."
    if hello.program:
        return "No call is open."
    return "This move is not the shortest solve's."


def _source_line(program: Program, number: int, mark: str, style: str) -> Text:
    lines = _split_lines(program.source)
    code = lines[number - 1] if 0 < number <= len(lines) else ""
    code = printable(code.strip().expandtabs(_TAB)[:500])
    digits = len(str(len(lines)))
    return Text(f"{mark} {number:{digits}} │ {code}", style)


@lru_cache(maxsize=1)
def _split_lines(source: str) -> list[str]:
    """Split as compilers do. `str.splitlines` would also cut at a form feed."""
    return re.split(r"\r\n|\r|\n", source)
