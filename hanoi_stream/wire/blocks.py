"""Spans as msgpack `move` events, back to back.

`encode_move` is the plain way, one move at a time. There are two faster ways to the
same bytes, and the tests hold all three equal. Both rest on every field having a fixed
width: the step is a uint64, the delay a float64, and each peg an array16. All moves of
a puzzle are thus equally long, and one byte of a field across a whole block is a
strided slice, which Python reads or writes in one operation.

Anybody's moves are joined from columns, as `columns.py` explains.

A block of a solve is quicker still. Within it only the ten smallest disks move, and
they always make one of six transfers. The larger disks lie still beneath them. Two
blocks with the same transfer and the same number of still disks on each peg differ only
in which disks those are, and in their steps and delays. Most byte values above 127
occur nowhere in such events, and can stand in for the still disks. So a block is a
cached template, and one `translate` swaps its stand-ins for the real disks.

Either way, the steps and the delay are written in last, by column.
"""

import struct
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import msgpack

from hanoi_stream.puzzle.calls import MAX_CALLS, ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Move, Pegs
from hanoi_stream.puzzle.solver import Solution, larger_disks
from hanoi_stream.puzzle.spans import (
    Columns,
    MoveSpan,
    PlayedSpan,
    SolvedSpan,
    columns_of,
)
from hanoi_stream.wire.codec import Fields, pack
from hanoi_stream.wire.columns import AS_BYTES, Spelling, positions, transfer_positions
from hanoi_stream.wire.events import extra_fields, extras_of
from hanoi_stream.wire.programs import call_fields

_FEW_MOVES = 4  # for fewer, the plain way is quickest
_MANY_MOVES = 32  # for fewer, a template does not pay
_CACHED_TEMPLATES = 48  # of up to 240 kB each
_CACHED_BLOCKS = 8

_HEAD = (
    b"\x88\xa4type\xa4move\xa4step\xcf%b\xa4disk%c\xa4from\xa1%b\xa2to\xa1%b"
    b"\xa5delay\xcb%b\xa6before"
)
_BLANK_HEAD = _HEAD % (bytes(8), 0, b"?", b"?", bytes(8))
_AFTER = b"\xa5after"
_MAP_OF_NINE = b"\x89"
_PEG_KEYS = {"A": b"\x83\xa1A\xdc\0", "B": b"\xa1B\xdc\0", "C": b"\xa1C\xdc\0"}
_STEP, _STEP_OFFSET = struct.Struct(">Q"), 17
_DISK_OFFSET, _SOURCE_OFFSET, _TARGET_OFFSET = 30, 37, 42
_DELAY, _DELAY_OFFSET = struct.Struct(">d"), 50
_HEIGHTS = AS_BYTES[: MAX_DISKS + 1]
_SPELLING = Spelling(
    {peg: [key + height for height in _HEIGHTS] for peg, key in _PEG_KEYS.items()},
    AS_BYTES,
    b"",
)

_SYNTAX = _HEAD + _AFTER + b"".join(_PEG_KEYS.values())
_STAND_INS = bytes(byte for byte in range(128, 256) if byte not in _SYNTAX)


def move_width(disks: int) -> int:
    """The length of a move that has no extras."""
    return 103 + 2 * disks


def first_delay(events: bytes) -> float:
    """The first move's delay, if `events` are laid out as here."""
    return float(_DELAY.unpack_from(events, _DELAY_OFFSET)[0])


def claimed_actions(events: bytes, width: int) -> Columns:
    """Each move's disk and pegs, if `events` are laid out as here."""
    sources, targets = events[_SOURCE_OFFSET::width], events[_TARGET_OFFSET::width]
    disks = events[_DISK_OFFSET::width]
    return Columns(disks, sources.decode("latin-1"), targets.decode("latin-1"))


def encode_move(move: Move) -> bytes:
    pegs = move.source.encode(), move.target.encode()
    head = _HEAD % (_STEP.pack(move.step), move.disk, *pegs, _DELAY.pack(move.delay))
    event = head + _encode_pegs(move.before) + _AFTER + _encode_pegs(move.after)
    return with_fields(event, extras_of(move))


def encode_span(span: MoveSpan) -> bytes:
    if span.count < _FEW_MOVES or span.has_extras:
        return b"".join(encode_each(span))
    return b"".join(map(_encode_block, span.blocks()))


def encode_each(span: MoveSpan) -> list[bytes]:
    """The events apart, since those with extras differ in length."""
    if span.count < _FEW_MOVES:
        return list(map(encode_move, span.moves()))
    events = b"".join(map(_encode_block, span.blocks()))
    width = len(events) // span.count
    return [
        _with_extras(events[at : at + width], span.extras_at(step))
        for step, at in enumerate(range(0, len(events), width), span.step + 1)
    ]


def _encode_pegs(pegs: Pegs) -> bytes:
    return b"".join(
        [b"%b%c%b" % (_PEG_KEYS[peg], len(pegs[peg]), bytes(pegs[peg])) for peg in PEGS]
    )


def _encode_block(block: MoveSpan) -> bytes | bytearray:
    """Encode a block's moves without their extras."""
    if isinstance(block, SolvedSpan) and block.count >= _MANY_MOVES:
        return _encode_solved(block.solution, block.step, block.count, block.delay)
    pegs = block.pegs_at(block.step)
    start = tuple(bytes(pegs[peg]) for peg in PEGS)
    return _encode_played(start, block.columns(), block.step, block.delay)


# The validator encodes a block to check it, and its reader often wants it next.
@lru_cache(maxsize=_CACHED_BLOCKS)
def _encode_played(
    start: tuple[bytes, ...], actions: Columns, step: int, delay: float
) -> bytearray:
    pegs = dict(zip(PEGS, map(list, start), strict=True))
    block = PlayedSpan(step, len(actions.disks), delay, pegs, actions)
    events = _join(actions, positions(block, _SPELLING))
    _write_timing(events, block)
    return events


@lru_cache(maxsize=_CACHED_BLOCKS)
def _encode_solved(
    solution: Solution, step: int, count: int, delay: float
) -> bytearray:
    block = SolvedSpan(step, count, delay, solution)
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
    _write_timing(events, block)
    return events


@lru_cache(maxsize=_CACHED_TEMPLATES)
def _template(call: Call, heights: tuple[int, ...]) -> bytearray:
    """A block of `call` above so many stand-ins on each peg. Its last move is blank."""
    stand_ins = iter(_STAND_INS)
    still = {
        peg: list(islice(stand_ins, height))
        for peg, height in zip(PEGS, heights, strict=True)
    }
    events = _join(columns_of(call), transfer_positions(call, still, _SPELLING))
    return events + bytes(move_width(call.disks + sum(heights)))


def _join(actions: Columns, found: list[bytes]) -> bytearray:
    """Events whose steps and delays are zero."""
    count = len(actions.disks)
    parts = [_BLANK_HEAD, b"", _AFTER, b""] * count
    parts[1::4] = found[:-1]
    parts[3::4] = found[1:]
    events = bytearray().join(parts)
    width = len(events) // count
    events[_DISK_OFFSET::width] = actions.disks
    events[_SOURCE_OFFSET::width] = actions.sources.encode()
    events[_TARGET_OFFSET::width] = actions.targets.encode()
    return events


def _write_timing(events: bytearray, block: MoveSpan) -> None:
    count, width = block.count, len(events) // block.count
    steps = struct.pack(f"<{count}Q", *block.steps)
    used_bytes = (block.last_step.bit_length() + 7) // 8
    for byte in range(used_bytes):
        events[_STEP_OFFSET + 7 - byte :: width] = steps[byte::8]
    if block.delay:
        for offset, value in enumerate(_DELAY.pack(block.delay), _DELAY_OFFSET):
            events[offset::width] = bytes([value]) * count


def _with_extras(event: bytes, extras: Mapping[str, Any]) -> bytes:
    if extras.keys() != {"calls"}:
        return with_fields(event, extra_fields(**extras))
    calls = extras["calls"]
    packed = map(_pack_call, calls)
    return b"".join((_MAP_OF_NINE, event[1:], _calls_head(len(calls)), *packed))


def with_fields(event: bytes, fields: Fields) -> bytes:
    if not fields:
        return event
    # The first byte of a small map counts its keys, so this joins the two maps.
    return bytes([event[0] + len(fields)]) + event[1:] + pack(fields)[1:]


@cache
def _calls_head(count: int) -> bytes:
    return b"\xa5calls" + msgpack.Packer().pack_array_header(count)


# Most of a move's calls are those of the move before.
@lru_cache(maxsize=4 * MAX_CALLS)
def _pack_call(call: ProgramCall) -> bytes:
    return pack(call_fields(call))
