"""Pictures as pixels, and a scene as PNG.

Pillow does not smooth edges, so shapes are painted larger and then shrunk. The font is
the one built into Pillow, which has little more than ASCII.
"""

import math
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from hanoi_stream.drawing.layout import lay_out
from hanoi_stream.drawing.scenes import Scene
from hanoi_stream.drawing.shapes import PAPER, Box, Line, Picture, Shape, Text
from hanoi_stream.errors import printable

_ZOOM = 4
_PNG_SCALE = 2  # two boards fill the 1,920 pixels of a slide
_PNG_DPI = 96 * _PNG_SCALE


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def overlaps(self, other: "Area") -> bool:
        if self.right <= other.left or other.right <= self.left:
            return False
        return self.top < other.bottom and other.top < self.bottom


def to_png(scene: Scene) -> bytes:
    return picture_as_png(lay_out(scene, in_ascii))


def picture_as_png(picture: Picture) -> bytes:
    image = paint(picture, Area(0, 0, picture.width, picture.height), _PNG_SCALE)
    file = BytesIO()
    image.save(file, "PNG", dpi=(_PNG_DPI, _PNG_DPI))
    return file.getvalue()


def in_ascii(text: str) -> str:
    r"""Write `柱` as `\u67f1`. The font would draw the same box for every such sign."""
    return printable(text).encode("ascii", "backslashreplace").decode()


def paint(picture: Picture, area: Area, scale: int = 1) -> Image.Image:
    """One area of a picture, with `scale` pixels to each of its own."""
    size = _ZOOM * (area.right - area.left), _ZOOM * (area.bottom - area.top)
    image = Image.new("RGB", size, PAPER)
    canvas = _Canvas(image, area)
    for shape in picture.shapes:
        if bounds(shape).overlaps(area):
            canvas.add(shape)
    return image.reduce(_ZOOM // scale)


def bounds(shape: Shape) -> Area:
    """An area that holds all of a shape."""
    match shape:
        case Box(x, y, width, height):
            return _around([x, x + width], [y, y + height], 1)
        case Line(points, width):
            return _around([x for x, _ in points], [y for _, y in points], width)
        case Text():
            mask, x, y = _place_text(shape)
            xs = [x, x + mask.width / _ZOOM]
            return _around(xs, [y, y + mask.height / _ZOOM], 1)


def _around(xs: list[float], ys: list[float], margin: float) -> Area:
    return Area(
        math.floor(min(xs) - margin),
        math.floor(min(ys) - margin),
        math.ceil(max(xs) + margin),
        math.ceil(max(ys) + margin),
    )


class _Canvas:
    def __init__(self, image: Image.Image, area: Area) -> None:
        self._draw = ImageDraw.Draw(image)
        self._area = area

    def add(self, shape: Shape) -> None:
        match shape:
            case Box(x, y, width, height, colour, radius):
                right, bottom = self._pixel(x + width, y + height)
                corners = (*self._pixel(x, y), right - 1, bottom - 1)
                self._draw.rounded_rectangle(corners, int(_ZOOM * radius), colour)
            case Line(points, width, colour):
                pixels = [self._pixel(x, y) for x, y in points]
                self._draw.line(pixels, colour, round(_ZOOM * width))
                reach = round(_ZOOM * width / 2) - 1
                for x, y in pixels:
                    dot = x - reach, y - reach, x + reach, y + reach
                    self._draw.ellipse(dot, colour)
            case Text():
                mask, x, y = _place_text(shape)
                self._draw.bitmap(self._pixel(x, y), mask, shape.colour)

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        # Rounding comes first, so that a shape looks the same in every area.
        return (
            round(_ZOOM * x) - _ZOOM * self._area.left,
            round(_ZOOM * y) - _ZOOM * self._area.top,
        )


def _place_text(text: Text) -> tuple[Image.Image, float, float]:
    """Its letters, and their top left corner."""
    mask, rise = _letters(text.words, round(_ZOOM * text.size), text.is_bold)
    x = text.x
    if text.is_centred:
        x -= mask.width / _ZOOM / 2
    return mask, x, text.baseline - rise / _ZOOM


@lru_cache(maxsize=128)  # an animation draws the same numbers in every frame
def _letters(words: str, size: int, is_bold: bool) -> tuple[Image.Image, int]:
    """A mask, and how far it rises above the baseline."""
    font = _font(size)
    # The font has no bold face, so bold letters are stamped a few times.
    weight = round(size / 20) if is_bold else 0
    left, top, right, bottom = map(int, font.getbbox(words, anchor="ls"))
    plain = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(plain).text((-left, -top), words, 255, font, anchor="ls")
    mask = Image.new("L", (plain.width + weight, plain.height))
    for shift in range(weight + 1):
        mask.paste(255, (shift, 0), plain)
    return mask, -top


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
