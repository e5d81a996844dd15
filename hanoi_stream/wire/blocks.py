"""Moves as msgpack, a thousand at a time.

Every field has a fixed width (uint64 step, float64 delay, array16 pegs), so all moves of a puzzle
are equally long and each field is a column that a strided slice reads or writes at once.

While the smallest ten disks make a transfer, the larger ones lie still. Such a block is therefore
a template, in which bytes that occur nowhere else stand in for the still disks. One `translate` puts
the real ones in, and the steps and the delay are patched in by column.
`encode_move` is the plain way to the same bytes, and the tests hold the two equal.
"""

import struct
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Move, Pegs
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.wire.codec import pack
from hanoi_stream.wire.events import action_fields

SMALL_DISKS = 10
BLOCK = 2**SMALL_DISKS
_FEW = 32  # below this many moves, the plain encoder is quicker
_TEMPLATES = 48  # of up to 240 kB each

_HEAD = b"\x88\xa4type\xa4move\xa4step\xcf%b\xa4disk%c\xa4from\xa1%b\xa2to\xa1%b\xa5delay\xcb%b\xa6before"
_AFTER = b"\xa5after"
_PEG_KEYS = {"A": b"\x83\xa1A\xdc\0", "B": b"\xa1B\xdc\0", "C": b"\xa1C\xdc\0"}
_DISK_BYTES = bytes(range(1, MAX_DISKS + 1))
_STAND_INS = bytes(range(128, 256)).translate(
    None, _HEAD + _AFTER + b"".join(_PEG_KEYS.values())
)
STEP_AT, DISK_AT, SOURCE_AT, TARGET_AT, DELAY_AT = 17, 30, 37, 42, 50
STEP, DELAY = struct.Struct(">Q"), struct.Struct(">d")


def move_width(disks: int) -> int:
    return 103 + 2 * disks


def encode_move(move: Move) -> bytes:
    head = _HEAD % (
        STEP.pack(move.step),
        move.disk,
        move.source.encode(),
        move.target.encode(),
        DELAY.pack(move.delay),
    )
    event = head + _encode_pegs(move.before) + _AFTER + _encode_pegs(move.after)
    if move.wasteful:
        return b"\x89" + event[1:] + pack({"better": action_fields(move.better)})[1:]
    return event


def block_spans(
    solution: Solution, since: int, until: int
) -> Iterator[tuple[int, int]]:
    """Cut a range of steps where blocks end. All subscribers get the same cuts, and can share bytes."""
    while since < until:
        _, skip, count = solution.leg_after(since)
        stop = min(until, since + count, since + BLOCK - skip % BLOCK)
        yield since, stop
        since = stop


def encode_moves(solution: Solution, since: int, until: int, delay: float) -> bytes:
    return b"".join(
        [
            _encode_block(solution, *span, delay)
            for span in block_spans(solution, since, until)
        ]
    )


def with_delay(data: bytes, count: int, delay: float) -> bytes:
    events = bytearray(data)
    _set_delay(events, count, delay)
    return bytes(events)


def _set_delay(events: bytearray, count: int, delay: float) -> None:
    for offset, byte in enumerate(DELAY.pack(delay), DELAY_AT):
        events[offset :: len(events) // count] = bytes([byte]) * count


def _encode_pegs(pegs: Pegs) -> bytes:
    return b"".join(
        [key + bytes([len(pegs[peg]), *pegs[peg]]) for peg, key in _PEG_KEYS.items()]
    )


class _Pattern(NamedTuple):
    """A small tower's transfer. `pick` takes pieces, listed as below, to eight pieces a move."""

    actions: list[tuple[int, bytes, bytes]]
    stacks: dict[str, list[bytes]]
    pick: Callable[[list[bytes]], tuple[bytes, ...]]


@cache
def _pattern(disks: int, source: str, target: str) -> _Pattern:
    small = Solution(Puzzle(source, target, disks=disks))
    moves = list(small.moves(0, small.total))
    actions = sorted({(move.disk, move.source, move.target) for move in moves})
    positions = [small.puzzle.start, *(move.after for move in moves)]
    stacks = {peg: sorted({bytes(pegs[peg]) for pegs in positions}) for peg in PEGS}
    pieces = [
        _AFTER,
        *actions,
        *((peg, stack) for peg in PEGS for stack in stacks[peg]),
    ]
    number = {piece: index for index, piece in enumerate(pieces)}
    order = []
    for move in moves:
        before, after = (
            [number[peg, bytes(p[peg])] for peg in PEGS]
            for p in (move.before, move.after)
        )
        order += [
            number[move.disk, move.source, move.target],
            *before,
            number[_AFTER],
            *after,
        ]
    return _Pattern(
        [(d, a.encode(), b.encode()) for d, a, b in actions], stacks, itemgetter(*order)
    )


@lru_cache(maxsize=_TEMPLATES)
def _template(
    disks: int, source: str, target: str, heights: tuple[int, ...]
) -> bytearray:
    """A pattern on top of so many still disks on each peg. Those are stand-ins; steps and delays are zero."""
    pattern, stand_ins = _pattern(disks, source, target), iter(_STAND_INS)
    pieces = [
        _AFTER,
        *(_HEAD % (bytes(8), *action, bytes(8)) for action in pattern.actions),
    ]
    for peg, height in zip(PEGS, heights, strict=True):
        still = bytes(islice(stand_ins, height))
        bases = [
            _PEG_KEYS[peg] + bytes([height + top]) + still for top in range(disks + 1)
        ]
        pieces += [bases[len(top)] + top for top in pattern.stacks[peg]]
    # A block may end with a move of a large disk, which no pattern holds: leave room for it.
    return bytearray().join(pattern.pick(pieces)) + bytes(
        move_width(disks + sum(heights))
    )


def _encode_block(
    solution: Solution, since: int, until: int, delay: float
) -> bytearray | bytes:
    count, width = until - since, move_width(solution.puzzle.disks)
    if count < _FEW:
        return b"".join(map(encode_move, solution.moves(since, until, delay)))
    call, skip, _ = solution.leg_after(since)
    disks, skip = min(call.disks, SMALL_DISKS), skip % BLOCK
    _, source, target, _ = solution.calls_at(since - skip + 1)[-disks]
    (last,) = solution.moves(until - 1, until)
    stills = [
        bytes(stack).translate(None, _DISK_BYTES[:disks])
        for stack in last.before.values()
    ]
    template, still = (
        _template(disks, source, target, tuple(map(len, stills))),
        b"".join(stills),
    )
    table = bytes.maketrans(_STAND_INS[: len(still)], still)
    events = template[skip * width : (skip + count) * width].translate(table)
    events[-width:] = encode_move(last)

    steps = struct.pack(f"<{count}Q", *range(since + 1, until + 1))
    for byte in range((until.bit_length() + 7) // 8):
        events[STEP_AT + 7 - byte :: width] = steps[byte::8]
    if delay:
        _set_delay(events, count, delay)
    return events
