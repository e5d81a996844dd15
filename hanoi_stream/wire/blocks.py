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

A template can also hold what goes before each event, such as a frame's header.

Either way, the steps and the delay are written in last, by column.
"""

import struct
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import msgpack

from hanoi_stream.puzzle.calls import MAX_CALLS, ProgramCall
from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Move, Pegs
from hanoi_stream.puzzle.solver import Solution, larger_disks
from hanoi_stream.puzzle.spans import (
    BLOCK,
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
# The lowest two bytes of each step, from 0 up to one block past 2^16.
_LOWEST_BYTES = bytes(range(256)) * 260
_SECOND_BYTES = b"".join(AS_BYTES[run % 256] * 256 for run in range(260))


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


def encode_with_prefix(block: MoveSpan, prefix: bytes) -> bytes:
    """Return a block of moves without extras, with `prefix` before each."""
    if isinstance(block, SolvedSpan) and block.count >= _MANY_MOVES:
        solution, step, count = block.solution, block.step, block.count
        return bytes(_encode_solved(solution, step, count, block.delay, prefix))
    events = encode_span(block)
    cut = _splitter(move_width(block.disks), block.count)
    return prefix.join((b"", *cut.unpack(events)))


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
    solution: Solution, step: int, count: int, delay: float, prefix: bytes = b""
) -> bytearray:
    block = SolvedSpan(step, count, delay, solution)
    call, done = block.small_transfer()
    last = block.last_move()
    still = larger_disks(last.before, call.disks)
    width = len(prefix) + move_width(solution.puzzle.disks)

    template = _template(call, tuple(map(len, still.values())), prefix)
    if count < BLOCK:
        template = template[done * width : (done + count) * width]
    real_disks = b"".join(map(bytes, still.values()))
    stand_ins = _stand_ins(prefix)[: len(real_disks)]
    events = template.translate(bytes.maketrans(stand_ins, real_disks))
    # The last move may be a large disk's, which no template holds.
    events[-width:] = prefix + encode_move(last)
    _write_timing(events, block, len(prefix))
    return events


@lru_cache(maxsize=_CACHED_TEMPLATES)
def _template(call: Call, heights: tuple[int, ...], prefix: bytes) -> bytearray:
    """A block of `call` above so many stand-ins on each peg. Its last move is blank."""
    stand_ins = iter(_stand_ins(prefix))
    still = {
        peg: list(islice(stand_ins, height))
        for peg, height in zip(PEGS, heights, strict=True)
    }
    found = transfer_positions(call, still, _SPELLING)
    events = _join(columns_of(call), found, prefix)
    return events + bytes(len(prefix) + move_width(call.disks + sum(heights)))


@cache
def _stand_ins(prefix: bytes) -> bytes:
    return bytes(byte for byte in range(128, 256) if byte not in _SYNTAX + prefix)


@lru_cache(maxsize=64)
def _splitter(size: int, count: int) -> struct.Struct:
    return struct.Struct(f"{size}s" * count)


def _join(actions: Columns, found: list[bytes], prefix: bytes = b"") -> bytearray:
    """Events whose steps and delays are zero."""
    count, start = len(actions.disks), len(prefix)
    parts = [prefix + _BLANK_HEAD, b"", _AFTER, b""] * count
    parts[1::4] = found[:-1]
    parts[3::4] = found[1:]
    events = bytearray().join(parts)
    width = len(events) // count
    events[start + _DISK_OFFSET :: width] = actions.disks
    events[start + _SOURCE_OFFSET :: width] = actions.sources.encode()
    events[start + _TARGET_OFFSET :: width] = actions.targets.encode()
    return events


def _write_timing(events: bytearray, block: MoveSpan, start: int = 0) -> None:
    """Write the steps and the delay into events that begin at `start` of their rows."""
    count, width = block.count, len(events) // block.count
    for byte, column in enumerate(_step_columns(block.steps)):
        events[start + _STEP_OFFSET + 7 - byte :: width] = column
    if block.delay:
        for offset, value in enumerate(_DELAY.pack(block.delay), start + _DELAY_OFFSET):
            events[offset::width] = AS_BYTES[value] * count


def _step_columns(steps: range) -> Iterator[bytes]:
    """Yield each byte of a block's steps, from the lowest to the highest in use."""
    first, last, count = steps[0], steps[-1], len(steps)
    low = first % 2**16
    yield _LOWEST_BYTES[low : low + count]
    yield _SECOND_BYTES[low : low + count]
    # The higher bytes change at most once in a block.
    before_carry = min(count, 2**16 - low)
    for shift in range(16, last.bit_length(), 8):
        old, new = AS_BYTES[first >> shift & 255], AS_BYTES[last >> shift & 255]
        yield old * before_carry + new * (count - before_carry)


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
