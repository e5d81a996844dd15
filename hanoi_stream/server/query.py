"""A request's target, taken apart. Unknown parameters are ignored; a bad value is a BadRequest."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_DISKS
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.stream.playback import Pace
from hanoi_stream.stream.source import Subscription
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.numbers import parse_float, parse_int

MAX_BATCH = 1_000_000


@dataclass(frozen=True)
class Query:
    path: str
    values: dict[str, str]

    @classmethod
    def of(cls, target: str) -> "Query":
        path, _, query = target.partition("?")
        return cls(unquote(path), dict(parse_qsl(query, keep_blank_values=True)))

    @property
    def json(self) -> bool:
        return self.values.get("encoding") == "json"

    def window(self) -> Subscription:
        get = self.values.get
        return Subscription.checked(get("since"), get("limit"), get("id"), get("fps"))

    def pace(self) -> Pace:
        get = self.values.get
        return Pace.checked(get("rate"), get("speed"), get("max_wait"))

    def rate(self) -> float:
        return parse_float("rate", self.values.get("rate", 0), zero=True)

    def shape(self, puzzle: Puzzle) -> WireFormat:
        encoding = self.values.get("encoding", "msgpack")
        if encoding not in ("msgpack", "json"):
            raise BadRequest(
                f"encoding must be msgpack or json, not {short_repr(encoding)}"
            )
        stack = parse_int("stack", self.values.get("stack", 0), 0, 1)
        batch = parse_int("batch", self.values.get("batch", 1), 1, MAX_BATCH)
        return WireFormat(self.json, batch, solution_of(puzzle) if stack else None)


def puzzle_in(fields: Fields) -> Puzzle:
    disks = (
        None
        if fields.get("disks") is None
        else parse_int("disks", fields["disks"], 1, MAX_DISKS)
    )
    return Puzzle(fields.get("start", "A"), fields.get("goal", "C"), disks=disks)
