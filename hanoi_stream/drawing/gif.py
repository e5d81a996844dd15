"""Scenes as a GIF that loops.

A frame holds only the area in which its shapes differ from those of the frame before.
That keeps the file small and the painting quick, and no frame is kept in memory.
"""

from collections.abc import Iterable

from PIL import GifImagePlugin, Image, ImageColor

from hanoi_stream.drawing.layout import lay_out
from hanoi_stream.drawing.raster import Area, bounds, in_ascii, paint
from hanoi_stream.drawing.scenes import Scene
from hanoi_stream.drawing.shapes import (
    DISK_COLOURS,
    INK,
    PAPER,
    SOFT,
    TONES,
    WELL,
    WOOD,
    Picture,
)
from hanoi_stream.drawing.timing import TICKS_A_SECOND

_BLENDS = 6  # steps from one colour to another, for smooth edges
_KEEP = 1  # GIF's code for drawing the next frame over this one
_TRAILER = b";"


def to_gif(frames: Iterable[tuple[Scene, int]], tallest: Scene) -> bytes:
    """Each scene is shown for its number of ticks. `tallest` gives the size."""
    width, height, _ = _lay_out(tallest)
    whole = Area(0, 0, width, height)
    palette = _palette()
    screen = palette.resize((width, height))
    parts, _ = GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})

    shown = None
    for scene, ticks in frames:
        picture = _lay_out(scene)
        area = whole if shown is None else _changed_area(shown, picture, whole)
        patch = paint(picture, area).quantize(palette=palette, dither=Image.Dither.NONE)
        milliseconds = 1000 * ticks // TICKS_A_SECOND
        parts += GifImagePlugin.getdata(
            patch, (area.left, area.top), duration=milliseconds, disposal=_KEEP
        )
        shown = picture
    return b"".join([*parts, _TRAILER])


def _lay_out(scene: Scene) -> Picture:
    # Lists of disks would change the height from frame to frame.
    return lay_out(scene, in_ascii, lists_disks=False)


def _changed_area(old: Picture, new: Picture, whole: Area) -> Area:
    areas = [bounds(shape) for shape in set(old.shapes) ^ set(new.shapes)]
    if not areas:
        return Area(0, 0, 1, 1)  # a frame cannot be empty
    return Area(
        max(whole.left, min(area.left for area in areas)),
        max(whole.top, min(area.top for area in areas)),
        min(whole.right, max(area.right for area in areas)),
        min(whole.bottom, max(area.bottom for area in areas)),
    )


def _palette() -> Image.Image:
    """Our colours, and blends of those that meet. One palette means no flicker."""
    pairs = [(WELL, colour) for colour in (SOFT, WOOD, *TONES.values(), *DISK_COLOURS)]
    pairs += [(INK, colour) for colour in DISK_COLOURS]
    colours = [ImageColor.getrgb(PAPER)]
    for one, other in pairs:
        colours += [_blend(one, other, step / _BLENDS) for step in range(_BLENDS + 1)]
    palette = Image.new("P", (1, 1))
    palette.putpalette([value for colour in dict.fromkeys(colours) for value in colour])
    return palette


def _blend(one: str, other: str, share: float) -> tuple[int, int, int]:
    ends = zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True)
    red, green, blue = (round(start + share * (end - start)) for start, end in ends)
    return red, green, blue
