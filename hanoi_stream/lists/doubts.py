"""Texts that may be moves, but cannot be read as any.

Among the moves such a text is an error, and around them it may be a title. Which it is
shows only at the list's end.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hanoi_stream.errors import Unreadable
from hanoi_stream.lists.line_layout import Likeness
from hanoi_stream.lists.move_list import LineNumbers

COUNT = re.compile(r"[\s*`]*([0-9]{1,20}(,[0-9]{3}){0,6})[\s*`]*")
"""A number alone, which before or after the moves says how many there are."""

_MOST = 10_000
_NEAR = 2  # lines


class Doubt(NamedTuple):
    """It stands after the first `after` moves."""

    line: int
    quoted: str
    after: int
    likeness: Likeness
    is_torn: bool


class Doubts:
    def __init__(self) -> None:
        self.kept: list[Doubt] = []

    def add(self, doubt: Doubt) -> None:
        kept = self.kept
        if kept and kept[-1].likeness is Likeness.NONE:
            kept.pop()  # it was kept only in case it was the torn last line
        # However long the preamble, the first doubt after a move must not be lost.
        if len(kept) < _MOST or (doubt.after and not kept[-1].after):
            kept.append(doubt)

    def torn_end(self, moves: int, last_line: int) -> Doubt | None:
        """The start of a move at the very end of the text, if there is one."""
        last = self.kept[-1] if self.kept else None
        if last and last.after == moves > 0 and last.is_torn and last.line >= last_line:
            return last
        return None

    def remarks(self, moves: int, lines: LineNumbers, last_line: int) -> Iterator[str]:
        """What to say of them, given the moves' `lines`. Raises Unreadable."""
        torn = self.torn_end(moves, last_line)
        for doubt in self.kept:
            total = COUNT.fullmatch(doubt.quoted.strip("'"))
            if doubt is torn:
                yield f"the list is cut off in line {doubt.line}: {doubt.quoted}"
            elif _is_among_moves(doubt, moves, lines):
                raise Unreadable(
                    f"line {doubt.line} looks like a move but cannot be read: "
                    f"{doubt.quoted}; mend it, or make it a comment with '# '"
                )
            elif not total:
                yield f"line {doubt.line} is no move: {doubt.quoted}"
            elif int(total[1].replace(",", "")) != moves:
                says = f"line {doubt.line} says {total[1]}"
                yield f"{says}, but there are {moves:,} moves"


def _is_among_moves(doubt: Doubt, moves: int, lines: LineNumbers) -> bool:
    if doubt.likeness is Likeness.NONE:
        return False
    if 0 < doubt.after < moves:
        return True
    is_near = not moves or lines[0] - _NEAR <= doubt.line <= lines.last + _NEAR
    return doubt.likeness is Likeness.MUCH and is_near
