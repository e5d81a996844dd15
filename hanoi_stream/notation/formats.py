"""The output formats: each is an opening, a way to write a block of moves, and a closing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from hanoi_stream.errors import BadRequest
from hanoi_stream.puzzle.rules import PEGS, Move, Pegs
from hanoi_stream.wire.codec import pack, to_json
from hanoi_stream.wire.events import End, Hello, end_fields, hello_fields, move_fields
from hanoi_stream.wire.runs import Run, action_columns

BlockWriter = Callable[[Hello, Run], bytes]

CSV_HEADER = (
    "step,disk,from,to,delay,before_A,before_B,before_C,after_A,after_B,after_C"
)


@dataclass(frozen=True)
class Format:
    """`opening` is also given the number of moves to come, or None if that is not known."""

    block: BlockWriter
    opening: Callable[[Hello, int | None], bytes] = lambda hello, count: b""
    closing: Callable[[End], bytes] = lambda end: b""


def pegs_line(pegs: Pegs) -> str:
    return " ".join(f"{peg}[{','.join(map(str, pegs[peg]))}]" for peg in PEGS)


def _by_move(line: Callable[[Move], str]) -> BlockWriter:
    return lambda hello, run: "".join(
        [line(move) + "\n" for move in run.moves()]
    ).encode()


def _by_action(
    line: Callable[[int, int, int, int], str], after: str = "\n"
) -> BlockWriter:
    """For formats without pegs: `line(disks, disk, source, target)`, with pegs from 0.

    Lines have few variants, and so have the blocks of a solve.
    """

    @cache
    def one(disks: int, disk: int, source: str, target: str) -> str:
        return line(disks, disk, PEGS.index(source), PEGS.index(target)) + after

    @lru_cache(maxsize=64)
    def block(disks: int, columns: tuple[bytes, str, str]) -> bytes:
        return "".join(map(partial(one, disks), *columns)).encode()

    return lambda hello, run: block(hello.disks, action_columns(run))


_triples = _by_action(lambda disks, disk, a, b: f"[{disk}, {a}, {b}]", ", ")


def _text(move: Move) -> str:
    return (
        f"{move.step}: disk {move.disk} {move.source} -> {move.target}"
        f"   before {pegs_line(move.before)}   after {pegs_line(move.after)}"
    )


def _csv(move: Move) -> str:
    stacks = (
        " ".join(map(str, pegs[peg]))
        for pegs in (move.before, move.after)
        for peg in PEGS
    )
    return f"{move.step},{move.disk},{move.source},{move.target},{move.delay},{','.join(stacks)}"


def _pillars(move: Move) -> str:
    stacks = (
        "".join(f"{disk}," for disk in reversed(move.before[peg])) or "null"
        for peg in PEGS
    )
    return "A柱:{} B柱:{} C柱:{} ".format(*stacks) + f"{move.source}>>{move.target}"


def _count_line(hello: Hello, count: int | None) -> bytes:
    if count is None:
        raise BadRequest(
            "pairs begins with the number of moves, which is not known; use another format"
        )
    return b"%d\n" % count


FORMATS = {
    "text": Format(_by_move(_text)),
    "jsonl": Format(
        _by_move(lambda move: to_json(move_fields(move))),
        lambda hello, count: to_json(hello_fields(hello)).encode() + b"\n",
        lambda end: to_json(end_fields(end)).encode() + b"\n",
    ),
    "msgpack": Format(
        lambda hello, run: run.encoded(),
        lambda hello, count: pack(hello_fields(hello)),
        lambda end: pack(end_fields(end)),
    ),
    "csv": Format(_by_move(_csv), lambda hello, count: CSV_HEADER.encode() + b"\n"),
    "arrows": Format(_by_action(lambda disks, disk, a, b: f"{PEGS[a]}>>{PEGS[b]}")),
    "pillars": Format(_by_move(_pillars)),
    "indexed": Format(
        _by_action(lambda disks, disk, a, b: f"[{disks - disk}] {PEGS[a]}->{PEGS[b]}")
    ),
    "pairs": Format(
        _by_action(lambda disks, disk, a, b: f"{a + 1} {b + 1}"), _count_line
    ),
    "sentences": Format(
        _by_action(
            lambda disks, disk, a, b: (
                f"Move disk {disk} from Peg {a + 1} to Peg {b + 1}"
            )
        )
    ),
    "triples": Format(
        lambda hello, run: (
            (b", " if run.step > hello.step else b"") + _triples(hello, run)[:-2]
        ),
        lambda hello, count: b"moves = [",
        lambda end: b"]\n",
    ),
}
