"""Every failure that a user, a file or a peer can cause.

Each message is one printable line. Advice that only helps at a command line is
attached as a note (`add_note`), so that it never reaches a viewer in a browser.
"""

import reprlib
import unicodedata

_JOINERS = "\u200c\u200d"  # Persian, Sinhala and other scripts need them inside words


def is_printable(char: str) -> bool:
    """Like `str.isprintable`, but every kind of space and joiner counts as text."""
    return char.isprintable() or char in _JOINERS or unicodedata.category(char) == "Zs"


def printable(text: str) -> str:
    """Escape control characters, which could steer a terminal or forge a log line."""
    return "".join(map(_escape, text))


def _escape(char: str) -> str:
    if is_printable(char):
        return char
    return ascii(char)[1:-1]


def short_repr(value: object) -> str:
    """A foreign value, cut short enough to quote in a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    return reprlib.repr(value)


class HanoiError(Exception):
    """The base class. `code` is the error's name in an `error` event."""

    code = "unavailable"

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def with_advice(error: HanoiError) -> str:
    """The message and its notes, for somebody at a command line."""
    return "; ".join([str(error), *getattr(error, "__notes__", [])])


class BadRequest(HanoiError, ValueError):
    """A puzzle, step or option is impossible."""

    code = "bad-request"


class Unauthorized(HanoiError):
    """A token is missing or wrong."""

    code = "unauthorized"


class NotFound(HanoiError):
    """The server has no such session or recording."""

    code = "not-found"


class Replaced(HanoiError):
    """The stream is another run than the one asked for."""

    code = "replaced"


class Exists(HanoiError):
    """A session or file of that name is already there."""

    code = "exists"


class IllegalMove(HanoiError):
    """A move breaks a rule of the puzzle. The message is that rule."""

    code = "illegal"


class Conflict(HanoiError):
    """A game is not at the step that a move was meant for, or it has ended."""

    code = "conflict"


class Damaged(HanoiError):
    """A file or stream breaks its format or the rules of the puzzle."""

    code = "damaged"


class Unreadable(Damaged):
    """A file cannot be read at all: it is missing, of another kind, or too new.

    `problem` is the cause as one word, for a report.
    """

    def __init__(self, message: str, problem: str = "bad-line") -> None:
        super().__init__(message)
        self.problem = problem


class Unavailable(HanoiError):
    """A server, broker, port or disk cannot be used now. Trying later may work."""
