"""A request's target, taken apart.

Unknown parameters are ignored. A bad value raises BadRequest.
"""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.plan import places
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_DISKS
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.stream.playhead import Pace
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.values import parse_float, parse_int

MAX_BATCH = 1_000_000


@dataclass(frozen=True)
class Query:
    path: str
    values: dict[str, str]

    @classmethod
    def parse(cls, target: str) -> "Query":
        path, _, query = target.partition("?")
        return cls(unquote(path), dict(parse_qsl(query, keep_blank_values=True)))

    @property
    def json(self) -> bool:
        return self.values.get("encoding") == "json"

    def route(self) -> tuple[str, str]:
        """A WebSocket's route, and the name after it."""
        if self.path == "/":
            return "live", "main"
        route, _, name = self.path[1:].partition("/")
        return route, name

    def subscription(self) -> Subscription:
        get = self.values.get
        part = Subscription.parse(get("since"), get("limit"), get("id"), get("fps"))
        return replace(part, linger=self.flag("linger"), peek=self.flag("peek"))

    def flag(self, name: str) -> bool:
        return bool(parse_int(name, self.values.get(name, 0), 0, 1))

    def pace(self) -> Pace:
        get = self.values.get
        return Pace.parse(get("rate"), get("speed"), get("max_wait"))

    def rate(self) -> float:
        return parse_float("rate", self.values.get("rate", 0), zero=True)

    def format(self, puzzle: Puzzle) -> WireFormat:
        encoding = self.values.get("encoding", "msgpack")
        if encoding not in ("msgpack", "json"):
            raise BadRequest(
                f"encoding must be msgpack or json, not {short_repr(encoding)}"
            )
        batch = parse_int("batch", self.values.get("batch", 1), 1, MAX_BATCH)
        stack = solution_of(puzzle) if self.flag("stack") else None
        goal = places(puzzle.goal) if self.flag("remaining") else None
        return WireFormat(self.json, batch, stack, goal)


def parse_puzzle(fields: Fields) -> Puzzle:
    disks = fields.get("disks")
    if disks is not None:
        disks = parse_int("disks", disks, 1, MAX_DISKS)
    return Puzzle(fields.get("start", "A"), fields.get("goal", "C"), disks=disks)
