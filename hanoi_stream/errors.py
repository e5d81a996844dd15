"""Every failure that a user, a file or a peer can cause. Each message is one printable line."""

import reprlib


def printable(text: str) -> str:
    """Escape control characters, so that foreign text cannot steer a terminal or forge a log line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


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


class Damaged(HanoiError):
    """A file or stream breaks its format or the rules of the puzzle."""

    code = "damaged"


class Unreadable(Damaged):
    """A file cannot be read at all: it is missing, of another kind, or of a newer format."""


class Unavailable(HanoiError):
    """A server, broker, port or disk cannot be used now. Trying again later may work."""
