"""Stream, record and replay Tower of Hanoi solves.

`__all__` is the public API; the rest is internal.
"""

from typing import TYPE_CHECKING

from hanoi_stream.errors import (
    BadRequest,
    Damaged,
    Exists,
    HanoiError,
    NotFound,
    Replaced,
    Unauthorized,
    Unavailable,
    Unreadable,
)
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Move
from hanoi_stream.puzzle.solver import solve
from hanoi_stream.wire.events import End, Hello

if TYPE_CHECKING:
    from hanoi_stream.sources.api import Stream, open_stream, record

__all__ = [
    "BadRequest",
    "Damaged",
    "End",
    "Exists",
    "HanoiError",
    "Hello",
    "Move",
    "NotFound",
    "Puzzle",
    "Replaced",
    "Stream",
    "Unauthorized",
    "Unavailable",
    "Unreadable",
    "open_stream",
    "record",
    "solve",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The asynchronous half loads on first use, so that `solve` starts quickly.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from hanoi_stream.sources import api

        return getattr(api, name)
