"""Pegs and calls as styled lines.

Shapes and marks carry the meaning, so colour may be off.
"""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.rules import PEGS, Move, Pegs

# From the 256-colour palette: mid tones that show on light and dark terminals alike.
_COLOURS = [f"color({number})" for number in (203, 208, 178, 70, 37, 33, 99, 169)]
_SMALLEST, _MARGIN = 3, 1
_CELL = 3


def board(
    pegs: Pegs, marked: int | None, width: int, height: int, beside: Pegs | None = None
) -> list[Text]:
    """Towers if they fit, else rows of numbers, level with those of `beside`.

    Each line is `width` wide.
    """
    disks = sum(map(len, pegs.values()))
    column = min(width // 3, 4 * disks + 11)
    column -= 1 - column % 2
    if disks < height and _SMALLEST + disks - 1 <= column - _MARGIN:
        lines = _towers(pegs, marked, column, min(disks + 1, height - 1))
    else:
        lines = _rows(pegs, beside or pegs, marked, width, height)
    for line in lines:
        line.align("center", width)
    return lines


def before_and_after(move: Move, width: int, height: int) -> list[Text]:
    half = (width - 2) // 2
    pairs = (move.before, move.after), (move.after, move.before)
    sides = [board(pegs, move.disk, half, height - 1, beside) for pegs, beside in pairs]
    for side, title in zip(sides, ("Before", "After"), strict=True):
        side.insert(0, Text(title.center(half), "bold"))
    return [Text("  ").join(pair) for pair in zip(*sides, strict=True)]


def call_lines(calls: Sequence[Call], width: int, height: int) -> list[Text]:
    """Outermost first. Where they do not all fit, those in the middle are counted."""
    rows = [(f"  {call}", "") for call in calls[:-1]] + [(f"▶ {calls[-1]}", "bold")]
    if len(rows) > height >= 3:
        rows[1 : 2 - height] = [(f"  ⋮ {len(rows) - height + 1} more calls", "dim")]
    rows = rows[-height:]
    indent = int(width - 34 >= min(height, calls[0].disks))
    return [
        Text(" " * indent * depth + words, style)
        for depth, (words, style) in enumerate(rows)
    ]


def _colour(disk: int) -> str:
    return _COLOURS[(disk - 1) % len(_COLOURS)]


def _towers(pegs: Pegs, marked: int | None, column: int, rows: int) -> list[Text]:
    disks = sum(map(len, pegs.values()))
    growth = min(4, (column - _MARGIN - _SMALLEST) // max(1, disks - 1))
    smallest = min(5, column - _MARGIN - growth * (disks - 1))
    lines = []
    for level in reversed(range(rows)):
        line = Text()
        for stack in map(pegs.__getitem__, PEGS):
            disk = stack[level] if level < len(stack) else None
            cell = (
                _disk(disk, smallest + growth * (disk - 1))
                if disk
                else Text("│", "dim")
            )
            if disk is None and stack and stack[-1] == marked and level == len(stack):
                cell = Text("▼", "bold")
            line += Text.assemble(gap := " " * ((column - len(cell)) // 2), cell, gap)
        lines.append(line)
    return [
        *lines,
        Text("".join(f" {peg} ".center(column, "━") for peg in PEGS), "bold"),
    ]


def _disk(disk: int, width: int) -> Text:
    """Half blocks keep an even width centred on its peg."""
    left, right = ("", "") if width % 2 else "▐▌"
    body = Text(
        left + str(disk).center(width - 1 + width % 2, "█") + right, _colour(disk)
    )
    body.highlight_regex(r"\d+", "bold reverse")
    return body


def _rows(
    pegs: Pegs, beside: Pegs, marked: int | None, width: int, height: int
) -> list[Text]:
    """Each peg from its bottom to its top, wrapped."""
    disks = sum(map(len, pegs.values()))
    across = max(1, min(disks, (width - 4) // _CELL))
    # Keeping room for a whole tower on each peg stops the rows from jumping about.
    whole = -(-disks // across)
    least = whole if 3 * whole <= height else 1
    lines = []
    for peg in PEGS:
        stack = pegs[peg]
        for row in range(max(least, -(-max(len(stack), len(beside[peg])) // across))):
            line = Text.assemble((f"{' ' if row else peg} ┃", "bold"))
            for disk in stack[row * across : (row + 1) * across]:
                line.append(f"{disk:{_CELL}}", _colour(disk))
                if disk == marked:
                    line.stylize("bold reverse", -_CELL)
                    line.append("◀", "bold")
            line.align("left", 4 + across * _CELL)
            lines.append(line)
    return lines


def printed(lines: list[Text]) -> str:
    """For standard output: in colour on a terminal, and plain elsewhere."""
    console = Console(soft_wrap=True)
    with console.capture() as capture:
        for line in lines:
            console.print(line)
    return "\n".join(map(str.rstrip, capture.get().splitlines()))
