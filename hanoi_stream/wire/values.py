"""Maps and texts in foreign events. Each raises BadRequest, or KeyError."""

from hanoi_stream.errors import BadRequest, printable, short_repr
from hanoi_stream.wire.codec import Fields

_MAX_TEXT = 1000


def as_map(name: str, value: object) -> Fields:
    if not isinstance(value, dict):
        raise BadRequest(f"{name} must be a map, not {short_repr(value)}")
    return value


def read_text(name: str, fields: Fields) -> str:
    value = fields[name]
    if not isinstance(value, str):
        raise BadRequest(f"{name} must be text, not {short_repr(value)}")
    return printable(value[:_MAX_TEXT])
