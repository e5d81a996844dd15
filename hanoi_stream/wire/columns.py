"""The positions and steps of a block of moves, as columns of bytes in any format.

Most of an event is its two positions, and a move's `after` is the next one's `before`.
So a fast encoder first makes one column of positions, and then zips that with columns
of the other fields. No `Move` is built, and Python's own loops do most of the work.

For anybody's moves, each peg keeps its bytes at every height, so that a move costs one
pop and one push. A block of a solve needs no loop at all: only the small disks move,
and they make one of a few transfers, whose stacks are cached in order.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, repeat
from operator import itemgetter
from typing import NamedTuple

from hanoi_stream.puzzle.plan import Call
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Pegs
from hanoi_stream.puzzle.solver import larger_disks
from hanoi_stream.puzzle.spans import Columns, MoveSpan, SolvedSpan, solve_call

_MANY_MOVES = 200  # for fewer, a transfer's stacks cost more than the loop

AS_BYTES = [bytes([value]) for value in range(256)]
AS_DIGITS = [b"%d" % disk for disk in range(MAX_DISKS + 1)]


@dataclass(frozen=True, eq=False)
class Spelling:
    """A position is, for each peg, its opening and then its disks, bottom to top.

    `openings` has one for each height. `names` has the bytes of each disk.
    """

    openings: Mapping[str, Sequence[bytes]]
    names: Sequence[bytes]
    separator: bytes

    @classmethod
    def text(cls, openings: Iterable[bytes], separator: bytes) -> "Spelling":
        at_any_height = ([opening] * (MAX_DISKS + 1) for opening in openings)
        return cls(dict(zip(PEGS, at_any_height, strict=True)), AS_DIGITS, separator)

    def disks(self, stack: Iterable[int]) -> bytes:
        return self.separator.join([self.names[disk] for disk in stack])

    def position(self, pegs: Pegs) -> bytes:
        return b"".join(
            [self.openings[peg][len(pegs[peg])] + self.disks(pegs[peg]) for peg in PEGS]
        )


def rows(*columns: bytes | Iterable[bytes]) -> list[bytes]:
    """Join columns into rows, as many as the shortest has. Plain bytes go into each."""
    filled = [repeat(each) if isinstance(each, bytes) else each for each in columns]
    return list(map(b"".join, zip(*filled, strict=False)))


def positions(span: MoveSpan, spelling: Spelling) -> list[bytes]:
    """Return the position before a span's first move, and after each move."""
    is_large_block = span.count >= _MANY_MOVES and span.block_end() == span.last_step
    if not (isinstance(span, SolvedSpan) and is_large_block):
        return _played_positions(span.pegs_at(span.step), span.columns(), spelling)
    call, done = span.small_transfer()
    still = larger_disks(span.pegs_at(span.step), call.disks)
    found = transfer_positions(call, still, spelling, slice(done, done + span.count))
    # The last move may be a large disk's.
    return [*found, spelling.position(span.pegs_at(span.last_step))]


def transfer_positions(
    call: Call, still: Pegs, spelling: Spelling, part: slice = slice(None)
) -> list[bytes]:
    """A call's positions, or a `part` of them, on top of the `still` disks."""
    columns = []
    for peg, (tops, arrange) in _transfer_stacks(call, spelling).items():
        openings = spelling.openings[peg][len(still[peg]) :]
        beneath = spelling.disks(still[peg])
        joint = spelling.separator if beneath else b""
        bases = [opening + beneath + joint for opening in openings[: call.disks + 1]]
        bases[0] = openings[0] + beneath
        stacks = [bases[height] + top for height, top in tops]
        columns.append(arrange(stacks)[part])
    return rows(*columns)


@lru_cache(maxsize=64)
def action_column(
    columns: Columns, write: Callable[[int, str, str], bytes]
) -> list[bytes]:
    """Each move's disk and pegs. A solve has few distinct blocks."""
    return list(map(write, *columns))


def _played_positions(start: Pegs, actions: Columns, spelling: Spelling) -> list[bytes]:
    names, openings, separator = spelling.names, spelling.openings, spelling.separator
    # For each peg, and each height up to its present one: its disks, and its bytes.
    disks: dict[str, list[bytes]] = {}
    written: dict[str, list[bytes]] = {}
    for peg in PEGS:
        bottom, *upper = [names[disk] for disk in start[peg]] or [b""]
        grown = accumulate([separator + name for name in upper], initial=bottom)
        disks[peg] = [b"", *grown][: len(start[peg]) + 1]
        written[peg] = list(map(bytes.__add__, openings[peg], disks[peg]))

    a, b, c = written.values()
    found = [a[-1] + b[-1] + c[-1]]
    for disk, source, target in zip(*actions, strict=True):
        disks[source].pop()
        written[source].pop()
        pile = disks[target]
        stack = pile[-1] + separator + names[disk] if pile[-1] else names[disk]
        written[target].append(openings[target][len(pile)] + stack)
        pile.append(stack)
        found.append(a[-1] + b[-1] + c[-1])
    return found


class _Stacks(NamedTuple):
    """One peg's distinct stacks, with their heights.

    `arrange` takes a list of so many items, and returns one for each step.
    """

    tops: list[tuple[int, bytes]]
    arrange: Callable[[list[bytes]], tuple[bytes, ...]]


@cache
def _transfer_stacks(call: Call, spelling: Spelling) -> dict[str, _Stacks]:
    span = solve_call(call)
    steps = [span.pegs_at(0), *(move.after for move in span.moves())]
    stacks = {}
    for peg in PEGS:
        places: dict[tuple[int, ...], int] = {}
        order = [places.setdefault(tuple(pegs[peg]), len(places)) for pegs in steps]
        tops = [(len(stack), spelling.disks(stack)) for stack in places]
        stacks[peg] = _Stacks(tops, itemgetter(*order))
    return stacks


_BELOW_1000 = [b"%d" % number for number in range(1000)]
_THREE_DIGITS = [digits.zfill(3) for digits in _BELOW_1000]


def decimal_steps(steps: range, opening: bytes = b"") -> tuple[list[bytes], ...]:
    """Two columns: `opening` with each step's thousands, and its last three digits.

    The thousands seldom change, and the last digits are cut from a ready list. So no
    step is formatted by itself.
    """
    heads: list[bytes] = []
    tails: list[bytes] = []
    for thousands in range(steps[0] // 1000, steps[-1] // 1000 + 1):
        head, digits = opening + b"%d" % thousands, _THREE_DIGITS
        if not thousands:
            head, digits = opening, _BELOW_1000
        zero = thousands * 1000
        wanted = digits[max(0, steps.start - zero) : steps.stop - zero]
        heads += [head] * len(wanted)
        tails += wanted
    return heads, tails
