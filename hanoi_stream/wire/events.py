"""The events of a stream, to and from maps.

The readers ignore keys that they do not know. Anything else that is odd is Damaged.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hanoi_stream import errors
from hanoi_stream.errors import BadRequest, Damaged, HanoiError, short_repr
from hanoi_stream.puzzle.calls import Program, ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.position import Puzzle, count_disks, parse_pegs
from hanoi_stream.puzzle.rules import (
    MAX_DISKS,
    PEGS,
    Action,
    Attempt,
    Illegal,
    Move,
    Pegs,
    Waste,
)
from hanoi_stream.puzzle.spans import wasteful
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.numbers import parse_float, parse_int
from hanoi_stream.wire.programs import (
    call_fields,
    program_fields,
    read_calls,
    read_program,
)
from hanoi_stream.wire.values import as_map, read_text

PROTOCOL = 1
MAX_SECONDS = 1e12

_ERRORS = {
    kind.code: kind
    for kind in (
        errors.BadRequest,
        errors.Unauthorized,
        errors.NotFound,
        errors.Replaced,
        errors.Exists,
        errors.IllegalMove,
        errors.Conflict,
        errors.Damaged,
        errors.Unavailable,
    )
}


@dataclass(frozen=True, slots=True)
class Hello:
    """Run `id` spans the steps from `first` to `total`, which is None if unknown.

    The subscriber stands at `step`, where the position is `pegs`.
    """

    id: str
    puzzle: Puzzle
    first: int
    total: int | None
    step: int
    pegs: Pegs
    live: bool = False
    first_wasteful: Waste | None = None
    first_illegal: Illegal | None = field(default=None, compare=False, kw_only=True)
    program: Program | None = field(default=None, kw_only=True, repr=False)
    game: bool = False

    @property
    def disks(self) -> int:
        return self.puzzle.disks

    @property
    def start(self) -> Pegs:
        return self.puzzle.start

    @property
    def goal(self) -> Pegs:
        return self.puzzle.goal


class Clock(NamedTuple):
    """Unless paused, move N is due at Unix time `at + (N - step) / rate`.

    `focus` is the earlier step that everybody is shown, if there is one.
    """

    step: int
    at: float
    rate: float
    paused: bool
    focus: int | None = None


@dataclass(frozen=True, slots=True)
class End:
    """`reason` is solved, limit, stopped, unfinished or illegal.

    An illegal end has a `message`, and its `attempt` and `calls` where known.
    """

    step: int
    reason: str
    message: str | None = None
    calls: tuple[ProgramCall, ...] | None = field(
        default=None, kw_only=True, compare=False, repr=False
    )
    attempt: Attempt | None = field(default=None, compare=False)


def end_at(step: int, remaining: int) -> End:
    """How anybody's legal moves end, so many moves short of the goal."""
    return End(step, "stopped" if remaining else "solved")


def illegal_in(end: End) -> Illegal | None:
    """What a hello says of a stream that ends like this."""
    if end.reason != "illegal":
        return None
    return Illegal(end.step + 1, end.message or "it broke a rule")


def narrowed(hello: Hello, first: int, total: int | None) -> Hello:
    """The hello of a part of a stream, which speaks of no move outside that part."""
    waste = hello.first_wasteful
    if waste and waste.step <= first:
        waste = None
    if waste and total is not None and waste.step > total:
        waste = None
    illegal = hello.first_illegal
    if illegal and illegal.step - 1 != total:
        illegal = None
    program = hello.program
    bad_steps = [bad.step for bad in (waste, illegal) if bad]
    if program and program.blame and program.blame.step not in bad_steps:
        program = program._replace(blame=None)
    return replace(
        hello,
        first=first,
        total=total,
        first_wasteful=waste,
        first_illegal=illegal,
        program=program,
    )


def hello_fields(hello: Hello) -> Fields:
    fields: Fields = {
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
    }
    if hello.game:
        fields["game"] = True
    if hello.first_wasteful:
        fields["first_wasteful"] = waste_fields(hello.first_wasteful)
    if hello.first_illegal:
        fields["first_illegal"] = hello.first_illegal._asdict()
    if hello.program:
        fields |= program_fields(hello.program)
    return fields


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
        **extra_fields(move.wasteful, move.better, move.undo, move.calls),
    }
    if stack:
        fields["stack"] = list(map(stack_fields, stack))
    return fields


def stack_fields(call: Call) -> Fields:
    disks, source, target, via = call
    return {"disks": disks, "from": source, "to": target, "via": via}


def extra_fields(
    wasteful: bool = False,
    better: Action | None = None,
    undo: bool = False,
    calls: tuple[ProgramCall, ...] | None = None,
) -> Fields:
    """The fields that only some moves have."""
    fields: Fields = {}
    if wasteful:
        fields["better"] = action_fields(better)
    if undo:
        fields["undo"] = True
    if calls is not None:
        fields["calls"] = list(map(call_fields, calls))
    return fields


def action_fields(action: Action | None) -> Fields | None:
    if action is None:
        return None
    return {"disk": action.disk, "from": action.source, "to": action.target}


def waste_fields(waste: Waste) -> Fields:
    return {"step": waste.step, "better": action_fields(waste.better)}


def clock_fields(clock: Clock) -> Fields:
    fields = {"type": "clock", **clock._asdict()}
    if clock.focus is None:
        del fields["focus"]
    return fields


def end_fields(end: End) -> Fields:
    fields: Fields = {"type": "end", "step": end.step, "reason": end.reason}
    if end.message:
        fields["message"] = end.message
    if end.attempt:
        disk, source, target, better = end.attempt
        fields["attempt"] = {
            "from": source,
            "to": target,
            "disk": disk,
            "better": action_fields(better),
        }
    if end.calls is not None:
        fields["calls"] = list(map(call_fields, end.calls))
    return fields


def error_fields(error: HanoiError) -> Fields:
    return {"type": "error", "code": error.code, "message": str(error)}


def check_type(kind: str, fields: Fields) -> None:
    if fields.get("type") != kind:
        raise Damaged(f"{kind} was due, but {short_repr(fields.get('type'))} came")


@contextmanager
def expecting(kind: str, fields: Fields) -> Iterator[None]:
    """Report a missing or impossible field as damage to an event of this kind."""
    check_type(kind, fields)
    try:
        yield
    except KeyError as missing:
        raise Damaged(f"a {kind} event lacks {missing}") from None
    except BadRequest as error:
        raise Damaged(f"in a {kind} event, {error}") from None


def read_hello(fields: Fields) -> Hello:
    with expecting("hello", fields):
        if fields["protocol"] != PROTOCOL:
            protocol = short_repr(fields["protocol"])
            raise Damaged(
                f"protocol {protocol} is not known here; upgrade hanoi-stream"
            )
        puzzle = Puzzle(fields["start"], fields["goal"], disks=fields["disks"])
        first = parse_int("first", fields["first"])
        step = parse_int("step", fields["step"], first)
        total = None
        if fields["total"] is not None:
            total = parse_int("total", fields["total"], step)
        return Hello(
            id=read_text("id", fields),
            puzzle=puzzle,
            first=first,
            total=total,
            step=step,
            pegs=read_pegs("pegs", fields, puzzle),
            live=bool(fields["live"]),
            first_wasteful=read_waste(fields.get("first_wasteful")),
            first_illegal=_read_illegal(fields.get("first_illegal")),
            program=read_program(fields),
            game=fields.get("game") is True,
        )


def read_clock(fields: Fields) -> Clock:
    with expecting("clock", fields):
        focus = fields.get("focus")
        return Clock(
            step=parse_int("step", fields["step"]),
            at=read_seconds("at", fields),
            rate=parse_float("rate", fields["rate"]),
            paused=bool(fields["paused"]),
            focus=None if focus is None else parse_int("focus", focus),
        )


def read_end(fields: Fields) -> End:
    with expecting("end", fields):
        message = None
        if fields.get("message"):
            message = read_text("message", fields)
        step = parse_int("step", fields["step"])
        attempt = _read_attempt(fields.get("attempt"))
        calls = read_calls(fields["calls"]) if "calls" in fields else None
        return End(step, read_text("reason", fields), message, attempt, calls=calls)


def read_error(fields: Fields) -> HanoiError:
    with expecting("error", fields):
        kind = _ERRORS.get(read_text("code", fields), HanoiError)
        return kind(read_text("message", fields))


def read_action(value: object) -> Action:
    fields = as_map("a move", value)
    disk = parse_int("disk", fields["disk"], 1, MAX_DISKS)
    return Action(disk, *_read_route(fields))


def read_extras(fields: Fields) -> Fields:
    """What a move event has beyond the usual, by the names that `Move` gives it."""
    extras: Fields = {}
    if "better" in fields:
        extras |= wasteful(_read_better(fields))
    if fields.get("undo") is True:
        extras["undo"] = True
    if "calls" in fields:
        extras["calls"] = read_calls(fields["calls"])
    return extras


def _read_better(fields: Fields) -> Action | None:
    if fields["better"] is None:
        return None
    return read_action(fields["better"])


def read_pegs(name: str, fields: Fields, puzzle: Puzzle) -> Pegs:
    pegs = parse_pegs(name, fields[name])
    if count_disks(pegs) != puzzle.disks:
        raise BadRequest(f"{name} must hold {puzzle.disks} disks")
    return pegs


def read_seconds(name: str, fields: Fields) -> float:
    value = fields[name]
    if not isinstance(value, int | float) or not 0 <= value < MAX_SECONDS:
        raise BadRequest(f"{name} must be seconds, not {short_repr(value)}")
    return math.fabs(value)


def _read_route(fields: Fields) -> tuple[str, str]:
    if fields["from"] not in PEGS or fields["to"] not in PEGS:
        raise BadRequest("from and to must each be A, B or C")
    return fields["from"], fields["to"]


def read_waste(value: object) -> Waste | None:
    if not value:
        return None
    fields = as_map("first_wasteful", value)
    return Waste(parse_int("step", fields["step"], 1), _read_better(fields))


def _read_illegal(value: object) -> Illegal | None:
    if not value:
        return None
    fields = as_map("first_illegal", value)
    return Illegal(parse_int("step", fields["step"], 1), read_text("reason", fields))


def _read_attempt(value: object) -> Attempt | None:
    if not value:
        return None
    fields = as_map("attempt", value)
    disk = fields["disk"]
    if disk is not None:
        disk = parse_int("disk", disk, low=-(2**63))  # a claim may name any disk
    return Attempt(disk, *_read_route(fields), _read_better(fields))
