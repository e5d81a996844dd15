"""The one layout: a title, boards side by side, notes, and calls.

A picture has a fixed width, and is as tall as these parts need. Users' text is escaped
before it is fitted, since escapes make it longer.
"""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

from hanoi_stream.drawing.board import PEGS, Board
from hanoi_stream.drawing.fitting import shorten, text_width, wrap
from hanoi_stream.drawing.scenes import Note, Panel, Scene
from hanoi_stream.drawing.shapes import (
    INK,
    SOFT,
    TONES,
    WELL,
    WOOD,
    Box,
    Picture,
    Shape,
    Text,
)

_WIDTHS = {1: 640, 2: 960}  # by the number of boards
_MARGIN = 16
_GAP = 12
_LEADING = 1.4  # the height of a line, in font sizes
_MOST_NOTE_LINES = 4
_MOST_STACK_LINES = 12  # more than any 64 disks need
_FEW_ROWS = 6  # so many calls stay in one column
_MOST_ROWS = 16
_MOST_COLUMNS = 4


def lay_out(
    scene: Scene, escape: Callable[[str], str], *, lists_disks: bool = True
) -> Picture:
    """Lay a scene out as a picture.

    `escape` spells out the characters that the output cannot show.

    With `lists_disks`, disks too thin for their numbers are listed under their pegs.
    """
    sheet = _Sheet(_WIDTHS[len(scene.panels)])
    sheet.add_title(escape(scene.title))
    if scene.subtitle:
        sheet.add_subtitle(escape(scene.subtitle))
    sheet.add_panels(scene.panels, lists_disks)
    for note in scene.notes:
        sheet.add_note(Note(note.tone, escape(note.text)))
    if scene.calls:
        sheet.add_calls(escape(scene.program), list(map(escape, scene.calls)))
    return Picture(sheet.width, math.ceil(sheet.y + _MARGIN), sheet.shapes)


class _Sheet:
    """A picture that is being filled from the top, down to `y` so far."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.room = width - 2 * _MARGIN
        self.y: float = _GAP
        self.shapes: list[Shape] = []

    def add_title(self, title: str) -> None:
        # It shrinks and is never cut, since every digit of a step matters.
        size = min(26, math.floor(0.95 * self.room / text_width(title, 1)))
        self.shapes.append(Text(self.width / 2, self.y + 18, title, size, is_bold=True))
        self.y += 36

    def add_subtitle(self, subtitle: str) -> None:
        subtitle = shorten(subtitle, 15, self.room)
        self.shapes.append(Text(self.width / 2, self.y + 10, subtitle, 15, SOFT))
        self.y += 20

    def add_panels(self, panels: Sequence[Panel], lists_disks: bool) -> None:
        top = self.y + _GAP / 2
        width = (self.room + _GAP) / len(panels) - _GAP
        lefts = [_MARGIN + index * (width + _GAP) for index in range(len(panels))]
        shapes: list[Shape] = []
        for left, panel in zip(lefts, panels, strict=True):
            if panel.caption:
                x = left + width / 2
                shapes.append(Text(x, top + 19, panel.caption, 17, SOFT, is_bold=True))
            board = Board(left + _GAP, top + 34, width - 2 * _GAP, panel.disks)
            shapes += board.draw(panel)
            self.y = max(self.y, board.bottom + 4)
            if lists_disks and not board.is_numbered:
                lines = _list_disks(board, panel)
                shapes += lines
                self.y = max(self.y, *(line.y + line.size for line in lines))
        self.shapes += [Box(left, top, width, self.y - top, WELL, 8) for left in lefts]
        self.shapes += shapes

    def add_note(self, note: Note) -> None:
        size = 17
        colour = TONES[note.tone]
        lines = wrap(note.text, size, self.room - _GAP, _MOST_NOTE_LINES)
        self.y += _GAP
        height = len(lines) * _LEADING * size
        self.shapes.append(Box(_MARGIN, self.y, 4, height, colour))
        for line in lines:
            self._add_line(_MARGIN + _GAP, line, size, colour)

    def add_calls(self, program: str, calls: list[str]) -> None:
        heading = "Open calls"
        if program:
            heading += f" of {shorten(program, 15, self.room / 2)}"
        self.y += _GAP
        self._add_line(_MARGIN, f"{heading}, outermost first", 15, SOFT)

        size = 18 if len(calls) <= 2 * _FEW_ROWS else 13
        widest = max(text_width(call, size) for call in calls) + _GAP
        wanted = min(_MOST_COLUMNS, math.ceil(len(calls) / _FEW_ROWS))
        columns = max(1, min(wanted, int(self.room // widest)))
        calls = _elide(calls, columns * _MOST_ROWS)
        rows = math.ceil(len(calls) / columns)
        width = self.room / columns
        indent = max(0, min(size, (width - widest - _GAP) / len(calls)))

        top = self.y + 4
        for depth, call in enumerate(calls):
            column, row = divmod(depth, rows)
            x = _MARGIN + column * width + depth * indent
            self.y = top + row * _LEADING * size
            words = shorten(call, size, width - _GAP)
            self._add_call(x, words, size, is_innermost=depth == len(calls) - 1)
        self.y = top + rows * _LEADING * size

    def _add_call(self, x: float, call: str, size: int, *, is_innermost: bool) -> None:
        bar = Box(x, self.y + 2, 2, _LEADING * size - 4, WOOD)
        if is_innermost:
            bar = bar.grown(1, INK)
        self.shapes.append(bar)
        self._add_line(x + 8, call, size, INK, is_bold=is_innermost)

    def _add_line(
        self, x: float, words: str, size: int, colour: str, *, is_bold: bool = False
    ) -> None:
        height = _LEADING * size
        y = self.y + height / 2
        self.shapes.append(Text(x, y, words, size, colour, is_bold, is_centred=False))
        self.y += height


def _elide(calls: list[str], most: int) -> list[str]:
    """Keep the outermost and the innermost calls, and count those in between."""
    if len(calls) <= most:
        return calls
    hidden = len(calls) - most + 1
    return [calls[0], f"… {hidden} more calls …", *calls[1 + hidden :]]


def _list_disks(board: Board, panel: Panel) -> list[Text]:
    size = 13
    texts = []
    for peg in PEGS:
        words = describe_stack(panel.stacks[peg])
        lines = wrap(words, size, board.column - _GAP, _MOST_STACK_LINES)
        for row, line in enumerate(lines):
            y = board.bottom + (row + 0.5) * _LEADING * size
            texts.append(Text(board.centre(peg), y, line, size))
    return texts


def describe_stack(stack: Sequence[int]) -> str:
    """Bottom to top, with runs made short: `64-12, 9, 2, 1`."""
    parts = []
    # Along a run, the disk falls by one as the level rises by one.
    for _, run in groupby(enumerate(stack), key=sum):
        disks = [str(disk) for _, disk in run]
        if len(disks) > 2:
            disks = [f"{disks[0]}-{disks[-1]}"]
        parts += disks
    return ", ".join(parts) or "empty"
