"""A chart of the moves that remain against the step, with a line for each run.

Each line carries its number in the legend, so that none is known by its colour alone.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from hanoi_stream.drawing.fitting import shorten, text_width
from hanoi_stream.drawing.shapes import (
    INK,
    PAPER,
    SOFT,
    Box,
    Line,
    Picture,
    Point,
    Shape,
    Text,
)

_TITLE = "Moves that remain, step by step"
_WIDTH, _TOP, _BOTTOM, _MARGIN = 960, 64, 440, 28
_TEXT_SIZE, _ROW = 14, 26
_GRID = "#e2e0da"
_COLOURS = ("#1d5fd0", "#b9261f", "#16703c", "#8a5700", "#7a3fb0", "#1b2130")
_LARGEST_LABEL = 10**7  # past it, an axis counts from its own lowest value


class Curve(NamedTuple):
    """What remains at step `first`, and after each move."""

    name: str
    outcome: str
    first: int
    remaining: Sequence[int]
    ends_illegal: bool

    @property
    def last(self) -> int:
        return self.first + len(self.remaining) - 1


class _Axis(NamedTuple):
    """The values from `low` to `high` lie between two places on the paper."""

    low: int
    high: int
    start: float
    end: float

    @property
    def base(self) -> int:
        return self.low if self.high >= _LARGEST_LABEL else 0

    def place(self, value: int) -> float:
        share = (value - self.low) / max(1, self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self) -> Iterator[tuple[float, str]]:
        span = max(1, self.high - self.low)
        power = 10 ** max(0, len(str(span)) - 2)
        gap = next(n * power for n in (1, 2, 5, 10, 20) if span <= 8 * n * power)
        first = self.low + (self.base - self.low) % gap
        for value in range(first, self.high + 1, gap):
            shown = value - self.base
            yield (
                self.place(value),
                f"{shown:,}" if shown < _LARGEST_LABEL else f"{shown:.1e}",
            )

    def label(self, name: str) -> str:
        return f"{name}, above {self.base:,}" if self.base else name


def describe_chart(curves: Sequence[Curve]) -> tuple[str, str]:
    """Return a title and the chart in words, for a screen reader."""
    return _TITLE, " ".join(f"{curve.name}: {curve.outcome}." for curve in curves)


def lay_out_chart(curves: Sequence[Curve], escape: Callable[[str], str]) -> Picture:
    """`escape` spells out the characters that the output cannot show."""
    last = max(curve.last for curve in curves)
    ways = sorted({_shortest_way(curve, last) for curve in curves})
    lowest = min(left for _, (_, left) in ways)
    highest = max(max(curve.remaining) for curve in curves)
    x = _Axis(min(curve.first for curve in curves), last, 84, _WIDTH - _MARGIN)
    y = _Axis(lowest, highest, _BOTTOM, _TOP)

    shapes: list[Shape] = [
        Text(_WIDTH / 2, 26, _TITLE, 22, is_bold=True),
        *_frame(x, y),
    ]
    for way in ways:
        shapes += _dashed(*((x.place(step), y.place(left)) for step, left in way))
    badges: list[Shape] = []
    for number, (curve, colour) in enumerate(zip(curves, cycle(_COLOURS)), 1):
        points = _points(curve, x, y)
        shapes.append(Line(points, 2, colour))
        # Runs often share their start and their end, so each badge has its own spot.
        spot = points[
            round((0.35 + 0.6 * number / (len(curves) + 1)) * (len(points) - 1))
        ]
        badges += _badge(spot, number, colour)
        badges += _cross(points[-1], colour) if curve.ends_illegal else []
    legend, bottom = _legend(curves, escape)
    return Picture(_WIDTH, math.ceil(bottom), shapes + badges + legend)


def _shortest_way(curve: Curve, last: int) -> tuple[tuple[int, int], ...]:
    """Return its step and what remains at both ends, as far as the chart reaches."""
    fewest = curve.remaining[0]
    moves = min(fewest, last - curve.first)
    return (curve.first, fewest), (curve.first + moves, fewest - moves)


def _frame(x: _Axis, y: _Axis) -> Iterator[Shape]:
    for place, label in y.ticks():
        yield Line(((x.start, place), (x.end, place)), 1, _GRID)
        middle = x.start - 10 - text_width(label, _TEXT_SIZE) / 2
        yield Text(middle, place, label, _TEXT_SIZE, SOFT)
    for place, label in x.ticks():
        yield Line(((place, _BOTTOM), (place, _BOTTOM + 5)), 1, SOFT)
        yield Text(place, _BOTTOM + 18, label, _TEXT_SIZE, SOFT)
    yield Line(((x.start, _TOP), (x.start, _BOTTOM), (x.end, _BOTTOM)), 1, SOFT)
    yield Text(_MARGIN, _TOP - 18, y.label("Remaining"), _TEXT_SIZE, is_centred=False)
    yield Text((x.start + x.end) / 2, _BOTTOM + 40, x.label("Step"), _TEXT_SIZE)


def _points(curve: Curve, x: _Axis, y: _Axis) -> tuple[Point, ...]:
    """Return the line. Of the moves that share a pixel it keeps the two extremes."""
    values = curve.remaining
    size = max(1, (x.high - x.low) // _WIDTH)
    kept = {0, len(values) - 1}
    for start in range(0, len(values), size):
        indexes = range(start, min(start + size, len(values)))
        kept |= {
            min(indexes, key=values.__getitem__),
            max(indexes, key=values.__getitem__),
        }
    return tuple(
        (x.place(curve.first + at), y.place(values[at])) for at in sorted(kept)
    )


def _dashed(start: Point, end: Point) -> list[Shape]:
    count = max(1, round(math.dist(start, end) / 14))

    def along(share: float) -> Point:
        (x, y), (far_x, far_y) = start, end
        return x + share * (far_x - x), y + share * (far_y - y)

    dashes = ((along(n / count), along((n + 0.5) / count)) for n in range(count))
    return [Line(dash, 4, "#b9b5aa") for dash in dashes]


def _badge(middle: Point, number: int, colour: str) -> list[Shape]:
    x, y = middle
    disc = Box(x - 10, y - 10, 20, 20, colour, radius=10)
    return [disc.grown(1.5, PAPER), disc, Text(x, y, str(number), 12, PAPER, True)]


def _cross(middle: Point, colour: str) -> list[Shape]:
    x, y = middle
    return [Line(((x - 6, y - side), (x + 6, y + side)), 3, colour) for side in (6, -6)]


def _legend(
    curves: Sequence[Curve], escape: Callable[[str], str]
) -> tuple[list[Shape], float]:
    """Return the legend, and where the picture ends."""
    columns = 1 if len(curves) < 4 else 2
    rows, width = math.ceil(len(curves) / columns), (_WIDTH - 2 * _MARGIN) / columns
    top = _BOTTOM + 72
    shapes: list[Shape] = []
    for index, (curve, colour) in enumerate(zip(curves, cycle(_COLOURS))):
        column, row = divmod(index, rows)
        x, y = _MARGIN + column * width, top + row * _ROW
        room = width - 44 - text_width(curve.outcome, _TEXT_SIZE)
        words = f"{shorten(escape(curve.name), _TEXT_SIZE, room)}: {curve.outcome}"
        shapes += _badge((x + 10, y), index + 1, colour)
        shapes.append(Text(x + 28, y, words, _TEXT_SIZE, INK, is_centred=False))
    y = top + rows * _ROW
    shapes += _dashed((_MARGIN, y), (_MARGIN + 28, y))
    key = "The shortest way. A cross is an illegal move."
    shapes.append(Text(_MARGIN + 28, y, key, _TEXT_SIZE, SOFT, is_centred=False))
    return shapes, y + _ROW
