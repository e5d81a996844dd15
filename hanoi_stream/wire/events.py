"""The events of a stream, to and from maps. Unknown keys are ignored; anything else odd is Damaged."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hanoi_stream import errors
from hanoi_stream.errors import BadRequest, Damaged, HanoiError, printable, short_repr
from hanoi_stream.puzzle.position import Puzzle, checked_pegs
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Action, Move, Pegs, Waste
from hanoi_stream.puzzle.solver import Call
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.numbers import parse_float, parse_int

PROTOCOL = 1

_ERRORS = {
    kind.code: kind
    for kind in (
        errors.BadRequest,
        errors.Unauthorized,
        errors.NotFound,
        errors.Replaced,
        errors.Exists,
        errors.Damaged,
        errors.Unavailable,
    )
}


@dataclass(frozen=True, slots=True)
class Hello:
    """Run `id` spans steps `first` to `total` (None if unknown); the subscriber stands at `step`."""

    id: str
    puzzle: Puzzle
    first: int
    total: int | None
    step: int
    pegs: Pegs
    live: bool = False
    first_wasteful: Waste | None = None

    @property
    def disks(self) -> int:
        return self.puzzle.disks

    @property
    def start(self) -> Pegs:
        return self.puzzle.start

    @property
    def goal(self) -> Pegs:
        return self.puzzle.goal


@dataclass(frozen=True, slots=True)
class Clock:
    """Unless paused, move N of a live session is due at Unix time `at + (N - step) / rate`."""

    step: int
    at: float
    rate: float
    paused: bool


@dataclass(frozen=True, slots=True)
class End:
    """`reason` is solved, limit, stopped, illegal (`message` says how) or unfinished."""

    step: int
    reason: str
    message: str | None = None


def hello_fields(hello: Hello) -> Fields:
    return {
        "type": "hello",
        "protocol": PROTOCOL,
        "id": hello.id,
        "disks": hello.disks,
        "start": hello.start,
        "goal": hello.goal,
        "first": hello.first,
        "total": hello.total,
        "step": hello.step,
        "pegs": hello.pegs,
        "live": hello.live,
        **(
            {"first_wasteful": waste_fields(hello.first_wasteful)}
            if hello.first_wasteful
            else {}
        ),
    }


def move_fields(move: Move, stack: list[Call] | None = None) -> Fields:
    fields: Fields = {
        "type": "move",
        "step": move.step,
        "disk": move.disk,
        "from": move.source,
        "to": move.target,
        "delay": move.delay,
        "before": move.before,
        "after": move.after,
    }
    if move.wasteful:
        fields["better"] = action_fields(move.better)
    if stack:
        fields["stack"] = [
            {"disks": n, "from": a, "to": b, "via": via} for n, a, b, via in stack
        ]
    return fields


def action_fields(action: Action | None) -> Fields | None:
    return (
        None
        if action is None
        else {"disk": action.disk, "from": action.source, "to": action.target}
    )


def waste_fields(waste: Waste) -> Fields:
    return {"step": waste.step, "better": action_fields(waste.better)}


def clock_fields(clock: Clock) -> Fields:
    return {
        "type": "clock",
        "step": clock.step,
        "at": clock.at,
        "rate": clock.rate,
        "paused": clock.paused,
    }


def end_fields(end: End) -> Fields:
    message = {"message": end.message} if end.message else {}
    return {"type": "end", "step": end.step, "reason": end.reason, **message}


def error_fields(error: HanoiError) -> Fields:
    return {"type": "error", "code": error.code, "message": str(error)}


@contextmanager
def expecting(kind: str, fields: Fields) -> Iterator[None]:
    """Report a missing or impossible field as damage to an event of this kind."""
    if fields.get("type") != kind:
        raise Damaged(f"{kind} was due, but {short_repr(fields.get('type'))} came")
    try:
        yield
    except KeyError as missing:
        raise Damaged(f"a {kind} event lacks {missing}") from None
    except BadRequest as error:
        raise Damaged(f"in a {kind} event, {error}") from None


def read_hello(fields: Fields) -> Hello:
    with expecting("hello", fields):
        if fields["protocol"] != PROTOCOL:
            raise Damaged(
                f"protocol {short_repr(fields['protocol'])} is not known here; upgrade hanoi-stream"
            )
        puzzle = Puzzle(fields["start"], fields["goal"], disks=fields["disks"])
        first = parse_int("first", fields["first"])
        step = parse_int("step", fields["step"], first)
        total = (
            None
            if fields["total"] is None
            else parse_int("total", fields["total"], step)
        )
        pegs = read_pegs("pegs", fields, puzzle)
        waste = (
            _waste(fields["first_wasteful"]) if fields.get("first_wasteful") else None
        )
        return Hello(
            _text("id", fields),
            puzzle,
            first,
            total,
            step,
            pegs,
            bool(fields["live"]),
            waste,
        )


def read_clock(fields: Fields) -> Clock:
    with expecting("clock", fields):
        step, rate = (
            parse_int("step", fields["step"]),
            parse_float("rate", fields["rate"]),
        )
        return Clock(step, read_seconds("at", fields), rate, bool(fields["paused"]))


def read_end(fields: Fields) -> End:
    with expecting("end", fields):
        message = _text("message", fields) if fields.get("message") else None
        return End(parse_int("step", fields["step"]), _text("reason", fields), message)


def read_error(fields: Fields) -> HanoiError:
    with expecting("error", fields):
        return _ERRORS.get(_text("code", fields), HanoiError)(_text("message", fields))


def read_action(fields: object) -> Action:
    if (
        not isinstance(fields, dict)
        or fields["from"] not in PEGS
        or fields["to"] not in PEGS
    ):
        raise BadRequest("from and to must each be A, B or C")
    return Action(
        parse_int("disk", fields["disk"], 1, MAX_DISKS), fields["from"], fields["to"]
    )


def read_pegs(name: str, fields: Fields, puzzle: Puzzle) -> Pegs:
    pegs = checked_pegs(name, fields[name])
    if sum(map(len, pegs.values())) != puzzle.disks:
        raise BadRequest(f"{name} must hold {puzzle.disks} disks")
    return pegs


def read_seconds(name: str, fields: Fields) -> float:
    value = fields[name]
    if not isinstance(value, int | float) or not 0 <= value < 1e12:
        raise BadRequest(f"{name} must be seconds, not {short_repr(value)}")
    return math.fabs(value)


def _waste(fields: object) -> Waste:
    if not isinstance(fields, dict):
        raise BadRequest(f"first_wasteful must be a map, not {short_repr(fields)}")
    return Waste(
        parse_int("step", fields["step"], 1),
        read_action(fields["better"]) if fields["better"] else None,
    )


def _text(name: str, fields: Fields) -> str:
    value = fields[name]
    if not isinstance(value, str):
        raise BadRequest(f"{name} must be text, not {short_repr(value)}")
    return printable(value[:1000])
