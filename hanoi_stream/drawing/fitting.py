"""Making text fit, without a font to measure.

An SVG's font is chosen by whoever opens it, so widths are estimates. They are a little
too large for Pillow's font, Arial and Helvetica.
"""

import unicodedata

# These are in multiples of the font size.
_ASCII_WIDTHS = {
    **dict.fromkeys("ijl.,:;'|! ", 0.28),
    **dict.fromkeys('Ifrt()[]{}-/\\"`', 0.36),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ&", 0.74),
    **dict.fromkeys("mwMW@%", 0.95),
}
_USUAL_WIDTH = 0.6
_FOREIGN_WIDTH = 0.85
_FULL_WIDTH = 1.25


def text_width(text: str, size: float) -> float:
    return size * sum(map(_char_width, text))


def shorten(text: str, size: float, room: float) -> str:
    """Leave out the middle: the end of a call says at which line it stands."""
    if text_width(text, size) <= room:
        return text
    room -= text_width("…", size)
    head = text[: _count_fitting(text, size, 0.65 * room)]
    tail_length = _count_fitting(text[::-1], size, 0.35 * room)
    return f"{head}…{text[len(text) - tail_length :]}"


def wrap(text: str, size: float, room: float, most_lines: int) -> list[str]:
    """Break at spaces where there are any. The last line takes what is left."""
    lines: list[str] = []
    while len(lines) < most_lines - 1:
        count = _count_fitting(text, size, room)
        if count == len(text):
            break
        space = text.rfind(" ", 0, count + 1)
        if space > 0:
            count = space
        lines.append(text[:count])
        text = text[count:].lstrip(" ")
    return [*lines, shorten(text, size, room)]


def _count_fitting(text: str, size: float, room: float) -> int:
    for count, char in enumerate(text):
        room -= size * _char_width(char)
        if room < 0:
            return count
    return len(text)


def _char_width(char: str) -> float:
    if char.isascii():
        return _ASCII_WIDTHS.get(char, _USUAL_WIDTH)
    if unicodedata.east_asian_width(char) in ("W", "F"):
        return _FULL_WIDTH
    return _FOREIGN_WIDTH
