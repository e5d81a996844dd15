"""Maps to and from msgpack and JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgpack

from hanoi_stream.errors import Damaged

Fields = dict[str, Any]

MAX_EXACT = 2**53 - 1  # JavaScript rounds larger numbers in silence
_dump_json = json.JSONEncoder(separators=(",", ":")).encode


def pack(fields: Mapping[str, object]) -> bytes:
    return msgpack.packb(fields)


def to_json(fields: Mapping[str, object]) -> str:
    return _dump_json(_quote_large_ints(fields))


def unpack_all(data: bytes) -> Iterator[Fields]:
    """The msgpack maps that lie back to back in `data`. Raises Damaged."""
    return unpack_stream([data], max(len(data), 1))


def unpack_stream(chunks: Iterable[bytes], longest: int = 2**22) -> Iterator[Fields]:
    """Yield the msgpack maps in bytes that come in chunks. Raises Damaged."""
    unpacker = msgpack.Unpacker(max_buffer_size=longest, strict_map_key=False)
    size = whole = 0
    try:
        for chunk in chunks:
            unpacker.feed(chunk)
            size += len(chunk)
            for value in unpacker:
                whole = unpacker.tell()
                yield _as_map(value)
    except (ValueError, TypeError, msgpack.UnpackException):
        whole = -1
    if whole != size:
        raise Damaged("the bytes are not whole msgpack")


def decode(message: str | bytes) -> Fields:
    """The one map in a JSON (text) or msgpack (binary) message. Raises Damaged."""
    try:
        if isinstance(message, str):
            return _as_map(json.loads(message))
        return _as_map(msgpack.unpackb(message))
    except (ValueError, TypeError, RecursionError):
        encoding = "JSON" if isinstance(message, str) else "msgpack"
        raise Damaged(f"the message is not {encoding}") from None


def _as_map(value: object) -> Fields:
    if not isinstance(value, dict):
        raise Damaged("a message must be a map")
    return value


def _quote_large_ints(value: object) -> object:
    if isinstance(value, int) and value > MAX_EXACT:
        return str(value)
    if isinstance(value, dict):
        return {key: _quote_large_ints(item) for key, item in value.items()}
    # Lists of numbers are pegs. They are many and hold nothing large, so skip them.
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return list(map(_quote_large_ints, value))
    return value
