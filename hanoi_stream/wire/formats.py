"""The output formats. Each is an opening, a way to write a block, and a closing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from hanoi_stream.errors import BadRequest
from hanoi_stream.puzzle.rules import Action, Move
from hanoi_stream.puzzle.spans import Columns, MoveSpan
from hanoi_stream.wire.blocks import encode_span
from hanoi_stream.wire.codec import Fields, pack, to_json
from hanoi_stream.wire.columns import (
    Spelling,
    action_column,
    decimal_steps,
    positions,
    rows,
)
from hanoi_stream.wire.compact import json_events
from hanoi_stream.wire.events import End, Hello, end_fields, hello_fields

BlockWriter = Callable[[Hello, MoveSpan], bytes]

CSV_PEG_COLUMNS = [f"{when}_{peg}" for when in ("before", "after") for peg in "ABC"]
_CSV_HEADER = f"step,disk,from,to,delay,{','.join(CSV_PEG_COLUMNS)}\n".encode()
_TEXT_PEGS = Spelling.text([b"A[", b"] B[", b"] C["], b",")
_CSV_PEGS = Spelling.text([b","] * 3, b" ")
_FROM_0 = {"A": 0, "B": 1, "C": 2}
_FROM_1 = {"A": 1, "B": 2, "C": 3}


@dataclass(frozen=True)
class Format:
    """How an output format opens, writes a block of moves, and closes.

    `opening` is also given the number of moves to come, or None if it is unknown.
    """

    block: BlockWriter
    opening: Callable[[Hello, int | None], bytes] = lambda hello, count: b""
    closing: Callable[[End], bytes] = lambda end: b""


def _by_action(line: Callable[[int, Action], str]) -> BlockWriter:
    """Make the writer of a format without pegs, from `line(disks, action)`.

    Such a format has few distinct lines, and a solve has few distinct blocks, so both
    are cached.
    """

    @cache
    def write_line(disks: int, disk: int, source: str, target: str) -> str:
        return line(disks, Action(disk, source, target))

    @lru_cache(maxsize=64)
    def write_block(disks: int, columns: Columns) -> bytes:
        return "".join(map(partial(write_line, disks), *columns)).encode()

    return lambda hello, block: write_block(hello.disks, block.columns())


def _text(hello: Hello, block: MoveSpan) -> bytes:
    found = positions(block, _TEXT_PEGS)
    actions = action_column(block.columns(), _text_action)
    steps = decimal_steps(block.steps)
    lines = rows(*steps, actions, found, b"]   after ", found[1:], b"]\n")
    return b"".join(lines)


@cache
def _text_action(disk: int, source: str, target: str) -> bytes:
    return f": disk {disk} {source} -> {target}   before ".encode()


def _csv(hello: Hello, block: MoveSpan) -> bytes:
    found = positions(block, _CSV_PEGS)
    actions = action_column(block.columns(), _csv_action)
    delay = str(block.delay).encode()
    steps = decimal_steps(block.steps)
    return b"".join(rows(*steps, actions, delay, found, found[1:], b"\n"))


def csv_pegs(block: MoveSpan) -> list[list[str]]:
    """Return three cells for the position before a block, and after each move."""
    return [each.decode().split(",")[1:] for each in positions(block, _CSV_PEGS)]


@cache
def _csv_action(disk: int, source: str, target: str) -> bytes:
    return f",{disk},{source},{target},".encode()


def _pillar_lines(hello: Hello, block: MoveSpan) -> bytes:
    return "".join([_pillars(move) + "\n" for move in block.moves()]).encode()


def _pillars(move: Move) -> str:
    pillars = []
    for peg, stack in move.before.items():
        top_first = "".join(f"{disk}," for disk in reversed(stack))
        pillars.append(f"{peg}柱:{top_first or 'null'}")
    return f"{' '.join(pillars)} {move.source}>>{move.target}"


def _arrow(disks: int, action: Action) -> str:
    return f"{action.source}>>{action.target}\n"


def _indexed(disks: int, action: Action) -> str:
    return f"[{disks - action.disk}] {action.source}->{action.target}\n"


def _pair(disks: int, action: Action) -> str:
    return f"{_FROM_1[action.source]} {_FROM_1[action.target]}\n"


def _sentence(disks: int, action: Action) -> str:
    source, target = _FROM_1[action.source], _FROM_1[action.target]
    return f"Move disk {action.disk} from Peg {source} to Peg {target}\n"


def _comma_and_triple(disks: int, action: Action) -> str:
    return f", [{action.disk}, {_FROM_0[action.source]}, {_FROM_0[action.target]}]"


_commas_and_triples = _by_action(_comma_and_triple)


def _triples(hello: Hello, block: MoveSpan) -> bytes:
    text = _commas_and_triples(hello, block)
    if block.step == hello.step:
        return text.removeprefix(b", ")
    return text


def _json_line(fields: Fields) -> bytes:
    return to_json(fields).encode() + b"\n"


def _count_line(hello: Hello, count: int | None) -> bytes:
    if count is None:
        raise BadRequest(
            "pairs begins with the number of moves, which is not known; "
            "use another format"
        )
    return b"%d\n" % count


FORMATS = {
    "text": Format(_text),
    "jsonl": Format(
        lambda hello, block: b"\n".join([*json_events(block), b""]),
        opening=lambda hello, count: _json_line(hello_fields(hello)),
        closing=lambda end: _json_line(end_fields(end)),
    ),
    "msgpack": Format(
        lambda hello, block: encode_span(block),
        opening=lambda hello, count: pack(hello_fields(hello)),
        closing=lambda end: pack(end_fields(end)),
    ),
    "csv": Format(_csv, opening=lambda hello, count: _CSV_HEADER),
    "arrows": Format(_by_action(_arrow)),
    "pillars": Format(_pillar_lines),
    "indexed": Format(_by_action(_indexed)),
    "pairs": Format(_by_action(_pair), opening=_count_line),
    "sentences": Format(_by_action(_sentence)),
    "triples": Format(
        _triples,
        opening=lambda hello, count: b"moves = [",
        closing=lambda end: b"]\n",
    ),
}
