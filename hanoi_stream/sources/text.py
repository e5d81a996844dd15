"""Bytes as text, a piece at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hanoi_stream.errors import BadRequest, Unreadable, short_repr

_SAMPLE_BYTES = 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_ASCII = bytes(range(128, 256))


@contextmanager
def as_text(
    start: bytes, rest: io.BufferedReader, encoding: str | None
) -> Iterator[io.TextIOWrapper]:
    """A file of which `start` has been read.

    An error within names a doubtful encoding.
    """
    sample = start + rest.read(_SAMPLE_BYTES)
    name = check_encoding(encoding) if encoding else _detect(sample)
    advice = f"it was read as {name}; if it is not, give --encoding"
    try:
        with io.TextIOWrapper(io.BufferedReader(_Rewound(sample, rest)), name) as text:
            yield text
    except UnicodeError:
        raise Unreadable(f"it is not all {name}; give its --encoding") from None
    except Unreadable as error:
        if encoding or name != "cp1252":
            raise
        raise Unreadable(f"{error} ({advice})") from None


def check_encoding(name: str) -> str:
    """Raises BadRequest."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise BadRequest(
            f"{short_repr(name)} is no encoding; give one like utf-8, gbk or shift_jis"
        ) from None
    return name


def _detect(sample: bytes) -> str:
    from charset_normalizer import from_bytes  # slow to load

    if len(sample) >= _SAMPLE_BYTES:
        sample = sample[:_SAMPLE_BYTES].rstrip(_NOT_ASCII)  # not half a character
    # Arrows look like garbled prose to its statistics, so it gets next to no sample.
    match = from_bytes(
        sample, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS
    ).best()
    if match is None:
        raise Unreadable(
            "it is neither a recording nor text in UTF-8, UTF-16 or cp1252; "
            "if it is text, give its --encoding"
        )
    return match.encoding.replace("_", "-")


class _Rewound(io.RawIOBase):
    """A pipe cannot seek, so this reads `start` again, and then the rest."""

    def __init__(self, start: bytes, rest: io.BufferedReader) -> None:
        self._start = io.BytesIO(start)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto(buffer)
