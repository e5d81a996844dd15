"""The three shapes that every picture is made of, and their colours.

Lengths are in CSS pixels, from the top left. The colours are those of the page.
"""

from collections.abc import Sequence
from typing import NamedTuple

PAPER = "#ffffff"
WELL = "#f7f6f3"
INK = "#1b2130"
SOFT = "#586174"
WOOD = "#a9a293"
TONES = {"plain": INK, "good": "#16703c", "warn": "#8a5700", "bad": "#b9261f"}
DISK_COLOURS = (
    "#f5786f",
    "#f9a13c",
    "#f2cf45",
    "#7fce6b",
    "#45c9c1",
    "#5aacf2",
    "#a592f5",
    "#ee8ccb",
)

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: float = 0

    def grown(self, margin: float, colour: str) -> "Box":
        """A box that makes an outline when it lies behind this one."""
        return Box(
            self.x - margin,
            self.y - margin,
            self.width + 2 * margin,
            self.height + 2 * margin,
            colour,
            self.radius + margin,
        )


class Line(NamedTuple):
    """A line through all its points, with round ends and corners."""

    points: tuple[Point, ...]
    width: float
    colour: str


class Text(NamedTuple):
    """One line. `y` is its middle, and `x` its middle or its left end."""

    x: float
    y: float
    words: str
    size: float
    colour: str = INK
    is_bold: bool = False
    is_centred: bool = True

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size


Shape = Box | Line | Text


class Picture(NamedTuple):
    """Shapes on paper, back to front."""

    width: int
    height: int
    shapes: Sequence[Shape]
