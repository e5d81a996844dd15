"""Spans as msgpack `move` events, back to back.

`encode_move` is the plain way, one move at a time. A shortest solve has a much faster
way to the same bytes, and the tests hold the two equal. It rests on three facts.

1. Every field has a fixed width: the step is a uint64, the delay a float64, and each
   peg an array16. All moves of a puzzle are thus equally long, and one byte of a field
   across a whole block is a strided slice, which Python writes in one operation.

2. Within a block only the ten smallest disks move, and they always make one of six
   transfers. The larger disks lie still beneath them. Two blocks with the same transfer
   and the same number of still disks on each peg differ only in which disks those are,
   and in their steps and delays.

3. Most byte values above 127 occur nowhere in such events, as long as the steps and
   delays are zero. They can stand in for the still disks.

So a block is a cached template. One `translate` swaps its stand-ins for the real disks,
and then the steps and the delay are written in by column.
"""

import struct
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from hanoi_stream.puzzle.calls import MAX_CALLS, ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Move, Pegs
from hanoi_stream.puzzle.solver import Solution, larger_disks
from hanoi_stream.puzzle.spans import MoveSpan, SolvedSpan, solve_call
from hanoi_stream.wire.codec import Fields, pack
from hanoi_stream.wire.events import extra_fields
from hanoi_stream.wire.programs import call_fields

_FEW_MOVES = 32  # below this many, the plain way is quicker
_CACHED_TEMPLATES = 48  # of up to 240 kB each
_CACHED_BLOCKS = 8

_HEAD = (
    b"\x88\xa4type\xa4move\xa4step\xcf%b\xa4disk%c\xa4from\xa1%b\xa2to\xa1%b"
    b"\xa5delay\xcb%b\xa6before"
)
_MAP_OF_NINE = b"\x89"
_AFTER = b"\xa5after"
_PEG_KEYS = {"A": b"\x83\xa1A\xdc\0", "B": b"\xa1B\xdc\0", "C": b"\xa1C\xdc\0"}
_PEG_HEADS = {
    peg: [key + bytes([height]) for height in range(MAX_DISKS + 1)]
    for peg, key in _PEG_KEYS.items()
}
_NAMES = {peg: peg.encode() for peg in PEGS}
_STEP, _STEP_OFFSET = struct.Struct(">Q"), 17
_DELAY, _DELAY_OFFSET = struct.Struct(">d"), 50

_SYNTAX = _HEAD + _AFTER + b"".join(_PEG_KEYS.values())
_STAND_INS = bytes(byte for byte in range(128, 256) if byte not in _SYNTAX)


def move_width(disks: int) -> int:
    """The length of a move that has no extras."""
    return 103 + 2 * disks


def first_delay(events: bytes) -> float:
    """The first move's delay, if `events` are laid out as here."""
    return float(_DELAY.unpack_from(events, _DELAY_OFFSET)[0])


def encode_span(span: MoveSpan) -> bytes:
    if span.count <= 1:
        return b"".join(map(encode_move, span.moves()))
    if not isinstance(span, SolvedSpan) or span.count < _FEW_MOVES:
        return b"".join(encode_each(span))
    return b"".join(
        _encode_block(span.solution, block.step, block.count, span.delay)
        for block in span.blocks()
    )


def encode_move(move: Move) -> bytes:
    head = _encode_head(move.step, move.disk, move.source, move.target, move.delay)
    event = head + _encode_pegs(move.before) + _AFTER + _encode_pegs(move.after)
    return _with_fields(
        event, extra_fields(move.wasteful, move.better, move.undo, move.calls)
    )


def encode_each(span: MoveSpan) -> list[bytes]:
    """Any legal moves. Each changes two pegs, and its `after` is the next `before`."""
    start = span.pegs_at(span.step)
    stacks = {peg: bytes(start[peg]) for peg in PEGS}
    encoded = {peg: _encode_peg(peg, stacks[peg]) for peg in PEGS}
    before = _encode_pegs(start)
    delay = _DELAY.pack(span.delay)
    events = []
    steps = range(span.step + 1, span.last_step + 1)
    for step, disk, source, target in zip(steps, *span.columns(), strict=True):
        left = stacks[source]
        grown = stacks[target] = stacks[target] + left[-1:]
        left = stacks[source] = left[:-1]
        encoded[source] = _PEG_HEADS[source][len(left)] + left
        encoded[target] = _PEG_HEADS[target][len(grown)] + grown
        after = b"".join(encoded.values())
        head = _HEAD % (_STEP.pack(step), disk, _NAMES[source], _NAMES[target], delay)
        events.append(b"".join((head, before, _AFTER, after)))
        before = after
    if span.has_extras:
        return list(map(_with_extras, events, map(span.extras_at, steps)))
    return events


def _with_extras(event: bytes, extras: Mapping[str, Any]) -> bytes:
    if extras.keys() != {"calls"}:
        return _with_fields(event, extra_fields(**extras))
    calls = extras["calls"]
    packed = map(_pack_call, calls)
    return b"".join((_MAP_OF_NINE, event[1:], _calls_head(len(calls)), *packed))


def _with_fields(event: bytes, fields: Fields) -> bytes:
    if not fields:
        return event
    # The first byte of a small map counts its keys, so this joins the two maps.
    return bytes([event[0] + len(fields)]) + event[1:] + pack(fields)[1:]


@cache
def _calls_head(count: int) -> bytes:
    return pack({"calls": [None] * count})[1:].removesuffix(b"\xc0" * count)


# Most of a move's calls are those of the move before.
@lru_cache(maxsize=4 * MAX_CALLS)
def _pack_call(call: ProgramCall) -> bytes:
    return pack(call_fields(call))


def _encode_head(step: int, disk: int, source: str, target: str, delay: float) -> bytes:
    pegs = source.encode(), target.encode()
    return _HEAD % (_STEP.pack(step), disk, *pegs, _DELAY.pack(delay))


def _encode_pegs(pegs: Pegs) -> bytes:
    return b"".join([_encode_peg(peg, bytes(pegs[peg])) for peg in PEGS])


def _encode_peg(peg: str, stack: bytes) -> bytes:
    return _PEG_HEADS[peg][len(stack)] + stack


# The validator encodes a block to check it, and its reader often wants it next.
@lru_cache(maxsize=_CACHED_BLOCKS)
def _encode_block(
    solution: Solution, step: int, count: int, delay: float
) -> bytes | bytearray:
    block = SolvedSpan(step, count, delay, solution)
    if count < _FEW_MOVES:
        return encode_span(block)
    call, done = block.small_transfer()
    last = block.last_move()
    still = larger_disks(last.before, call.disks)
    width = move_width(solution.puzzle.disks)

    template = _template(call, tuple(map(len, still.values())))
    real_disks = b"".join(map(bytes, still.values()))
    table = bytes.maketrans(_STAND_INS[: len(real_disks)], real_disks)
    events = template[done * width : (done + count) * width].translate(table)
    # The last move may be a large disk's, which no template holds.
    events[-width:] = encode_move(last)

    steps = struct.pack(f"<{count}Q", *range(step + 1, last.step + 1))
    used_bytes = (last.step.bit_length() + 7) // 8
    for byte in range(used_bytes):
        events[_STEP_OFFSET + 7 - byte :: width] = steps[byte::8]
    if delay:
        for offset, value in enumerate(_DELAY.pack(delay), _DELAY_OFFSET):
            events[offset::width] = bytes([value]) * count
    return events


class _Pattern(NamedTuple):
    """A small transfer's events, as a sequence of a few hundred distinct parts.

    The parts are `fixed` and then the `stacks`, whose bytes depend on what lies
    beneath them. `arrange` takes them all, and returns them in the events' order.
    """

    fixed: list[bytes]
    stacks: list[tuple[str, bytes]]
    arrange: Callable[[list[bytes]], tuple[bytes, ...]]


@cache
def _pattern(call: Call) -> _Pattern:
    parts: list[bytes | tuple[str, bytes]] = []
    for move in solve_call(call).moves():
        parts.append(_encode_head(0, move.disk, move.source, move.target, 0.0))
        parts += [(peg, bytes(move.before[peg])) for peg in PEGS]
        parts.append(_AFTER)
        parts += [(peg, bytes(move.after[peg])) for peg in PEGS]
    fixed = sorted({part for part in parts if isinstance(part, bytes)})
    stacks = sorted({part for part in parts if isinstance(part, tuple)})
    index = {part: number for number, part in enumerate([*fixed, *stacks])}
    return _Pattern(fixed, stacks, itemgetter(*(index[part] for part in parts)))


@lru_cache(maxsize=_CACHED_TEMPLATES)
def _template(call: Call, heights: tuple[int, ...]) -> bytearray:
    """A block of `call` above so many stand-ins on each peg. Its last move is blank."""
    pattern = _pattern(call)
    stand_ins = iter(_STAND_INS)
    bases = {}
    for peg, height in zip(PEGS, heights, strict=True):
        beneath = bytes(islice(stand_ins, height))
        for top in range(call.disks + 1):
            bases[peg, top] = _PEG_HEADS[peg][height + top] + beneath
    stacks = [bases[peg, len(top)] + top for peg, top in pattern.stacks]
    events = bytearray().join(pattern.arrange(pattern.fixed + stacks))
    return events + bytes(move_width(call.disks + sum(heights)))
