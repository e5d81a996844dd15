"""Pegs, disks and arrows as shapes. Nothing is told by colour alone."""

import math
from collections.abc import Iterator

from hanoi_stream.drawing.scenes import Arrow, Flight, Panel
from hanoi_stream.drawing.shapes import (
    DISK_COLOURS,
    INK,
    SOFT,
    TONES,
    WOOD,
    Box,
    Line,
    Point,
    Shape,
    Text,
)

PEGS = ("A", "B", "C")

_SKY = 50  # above the poles, for an arrow or a flying disk
_TALLEST_POLE = 290
_POLE_TIP = 0.8  # above a whole tower, in disks
_BAR = 6  # the thickness of the base and the poles
_FOOT = 36  # below the disks, for the base and the pegs' letters
_THINNEST_NUMBERED = 13
_ARC_POINTS = 32


class Board:
    """Where the parts of a board go, given its top left corner and its width."""

    def __init__(self, left: float, top: float, width: float, disks: int) -> None:
        self.left = left
        self.disks = disks
        self.column = width / len(PEGS)
        levels = disks + _POLE_TIP
        self.thickness = min(self.column / 5.5, _TALLEST_POLE / levels)
        self.pole_top = top + _SKY
        self.floor = self.pole_top + levels * self.thickness
        self.bottom = self.floor + _FOOT
        self.is_numbered = self.thickness >= _THINNEST_NUMBERED

    def centre(self, peg: str) -> float:
        return self.left + (PEGS.index(peg) + 0.5) * self.column

    def draw(self, panel: Panel) -> Iterator[Shape]:
        yield from self._draw_pegs()
        places = {
            disk: self._place(peg, level)
            for peg, stack in panel.stacks.items()
            for level, disk in enumerate(stack)
        }
        if panel.flight:
            disk = panel.stacks[panel.flight.source][-1]
            level = len(panel.stacks[panel.flight.target])
            landing = self._place(panel.flight.target, level)
            places[disk] = self._fly(places[disk], landing, panel.flight)
        # The marked disk comes last, so that no neighbour covers its outline.
        for disk in sorted(places, key=lambda disk: disk == panel.marked):
            yield from self._draw_disk(disk, places[disk], disk == panel.marked)
        if panel.arrow:
            yield from self._draw_arrow(panel.arrow)

    def _place(self, peg: str, level: int) -> Point:
        """The middle of a disk. The lowest level is 0."""
        return self.centre(peg), self.floor - (level + 0.5) * self.thickness

    def _fly(self, start: Point, landing: Point, flight: Flight) -> Point:
        """Up the pole, across, and down the other, slowly at both ends."""
        sky = self.pole_top - 0.7 * self.thickness
        up = start[1] - sky
        across = abs(landing[0] - start[0])
        down = landing[1] - sky
        eased = (1 - math.cos(math.pi * flight.share)) / 2
        way = eased * (up + across + down)
        if way < up:
            return start[0], start[1] - way
        if way < up + across:
            return start[0] + math.copysign(way - up, landing[0] - start[0]), sky
        return landing[0], sky + way - up - across

    def _draw_pegs(self) -> Iterator[Shape]:
        radius = _BAR / 2
        yield Box(self.left, self.floor, len(PEGS) * self.column, _BAR, WOOD, radius)
        height = self.floor + _BAR - self.pole_top
        for peg in PEGS:
            x = self.centre(peg)
            yield Box(x - radius, self.pole_top, _BAR, height, WOOD, radius)
            yield Text(x, (self.floor + _BAR + self.bottom) / 2, peg, 19, is_bold=True)

    def _disk_width(self, disk: int) -> float:
        if self.disks == 1:
            return 0.6 * self.column
        share = (disk - 1) / (self.disks - 1)
        return (0.3 + 0.63 * share) * self.column

    def _draw_disk(self, disk: int, place: Point, is_marked: bool) -> Iterator[Shape]:
        x, y = place
        width = self._disk_width(disk)
        height = self.thickness - 1
        if self.is_numbered:
            height -= 2  # room for the outline
        colour = DISK_COLOURS[(disk - 1) % len(DISK_COLOURS)]
        body = Box(x - width / 2, y - height / 2, width, height, colour, height / 3)
        # In grey, the lightest disks would fade into the paper without an outline.
        if is_marked:
            yield body.grown(min(3, height / 2), INK)
        else:
            yield body.grown(min(1, height / 8), SOFT)
        yield body
        if self.is_numbered:
            yield Text(x, y, str(disk), max(11, 0.68 * height), is_bold=True)

    def _draw_arrow(self, arrow: Arrow) -> Iterator[Shape]:
        """An arc from pole to pole. An illegal one is crossed out."""
        colour = TONES[arrow.tone]
        start, end = self.centre(arrow.source), self.centre(arrow.target)
        if arrow.source == arrow.target:
            start -= self.column / 4
            end += self.column / 4
        middle = (start + end) / 2
        tip = self.pole_top - 6
        neck = tip - 10
        rise = _SKY / 2
        angles = [math.pi * n / _ARC_POINTS for n in range(_ARC_POINTS + 1)]
        arc = [
            (middle + (start - middle) * math.cos(angle), neck - rise * math.sin(angle))
            for angle in angles
        ]
        yield Line(((start, tip), *arc, (end, tip)), 3, colour)
        yield Line(((end - 7, tip - 8), (end, tip), (end + 7, tip - 8)), 3, colour)
        if arrow.tone == "bad":
            peak = neck - rise
            yield Line(((middle - 9, peak - 9), (middle + 9, peak + 9)), 4, colour)
            yield Line(((middle - 9, peak + 9), (middle + 9, peak - 9)), 4, colour)
