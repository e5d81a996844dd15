"""Text in pieces of whole lines, so that a long list is never held as one string."""

from collections.abc import Iterator
from typing import TextIO

from hanoi_stream.errors import Unreadable

MAX_LINE = 256 * 10**6
_PIECE = 2**16


def pieces_of(text: TextIO) -> Iterator[str]:
    """Each ends with a whole line. Raises Unreadable."""
    parts: list[str] = []
    for chunk in iter(lambda: text.read(_PIECE), ""):
        if "\0" in chunk:
            raise Unreadable(
                "it is neither text nor a recording; save it as plain text"
            )
        lines, newline, partial = chunk.rpartition("\n")
        if newline:
            yield "".join([*parts, lines, newline])
            parts = []
        parts.append(partial)
        if len(parts) * _PIECE > MAX_LINE:
            raise Unreadable(f"it has a line over the limit of {MAX_LINE // 10**6} MB")
    if any(parts):
        yield "".join(parts)
