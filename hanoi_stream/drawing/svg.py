"""A scene as SVG.

It has no ids, classes or style sheets, which would reach the other pictures of a
notebook or a page.
"""

import unicodedata
from html import escape

from hanoi_stream.drawing.layout import describe_stack, lay_out
from hanoi_stream.drawing.scenes import Scene
from hanoi_stream.drawing.shapes import PAPER, Box, Line, Picture, Shape, Text
from hanoi_stream.errors import printable

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_LEFT_TO_RIGHT_MARK = "\u200e"


def to_svg(scene: Scene) -> str:
    return picture_as_svg(lay_out(scene, printable), scene.title, _describe(scene))


def picture_as_svg(picture: Picture, title: str, description: str) -> str:
    width, height, shapes = picture
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}"'
            f' height="{height}" viewBox="0 0 {width} {height}"'
            f' font-family="{_FONTS}" xml:space="preserve">',
            f"<title>{_content(printable(title))}</title>",
            f"<desc>{_content(printable(description))}</desc>",
            _element(Box(0, 0, width, height, PAPER)),
            *map(_element, shapes),
            "</svg>\n",
        ]
    )


def to_cell_svg(scene: Scene) -> str:
    """Return an SVG that shrinks to fit a notebook's cell, which would crop it."""
    fitting = '<svg style="max-width: 100%; height: auto" '
    return to_svg(scene).replace("<svg ", fitting, 1)


def _describe(scene: Scene) -> str:
    """The picture in words, for a screen reader."""
    sentences = []
    for panel in scene.panels:
        stacks = [
            f"peg {peg}: {describe_stack(stack)}" for peg, stack in panel.stacks.items()
        ]
        caption = panel.caption or "The board"
        sentences.append(f"{caption}: {'; '.join(stacks)}.")
    sentences += [note.text for note in scene.notes]
    if scene.calls:
        sentences.append(f"Open calls: {'; '.join(scene.calls)}.")
    return " ".join(sentences)


def _element(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, colour, radius):
            return (
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}"'
                f' height="{height:.1f}" rx="{radius:.1f}" fill="{colour}"/>'
            )
        case Line(points, width, colour):
            path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
            return (
                f'<polyline points="{path}" fill="none" stroke="{colour}"'
                f' stroke-width="{width}" stroke-linecap="round"'
                ' stroke-linejoin="round"/>'
            )
        case Text():
            return _text_element(shape)


def _text_element(text: Text) -> str:
    attributes = f'x="{text.x:.1f}" y="{text.baseline:.1f}"'
    attributes += f' font-size="{text.size:.1f}" fill="{text.colour}"'
    if text.is_bold:
        attributes += ' font-weight="bold"'
    if text.is_centred:
        attributes += ' text-anchor="middle"'
    return f"<text {attributes}>{_content(_in_order(text.words))}</text>"


def _in_order(words: str) -> str:
    """Keep Hebrew or Arabic arguments from changing places with each other."""
    if any(unicodedata.bidirectional(char) in ("R", "AL") for char in words):
        return words.replace(",", f"{_LEFT_TO_RIGHT_MARK},")
    return words


def _content(text: str) -> str:
    return escape(text, quote=False)
