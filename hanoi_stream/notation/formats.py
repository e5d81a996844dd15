"""The output formats. Each is an opening, a way to write a block, and a closing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from hanoi_stream.errors import BadRequest
from hanoi_stream.puzzle.rules import PEGS, Action, Move, Pegs
from hanoi_stream.puzzle.spans import Columns, MoveSpan
from hanoi_stream.wire.blocks import encode_span
from hanoi_stream.wire.codec import Fields, pack, to_json
from hanoi_stream.wire.events import End, Hello, end_fields, hello_fields, move_fields

BlockWriter = Callable[[Hello, MoveSpan], bytes]

_CSV_HEADER = (
    b"step,disk,from,to,delay,before_A,before_B,before_C,after_A,after_B,after_C\n"
)
_FROM_0 = {"A": 0, "B": 1, "C": 2}
_FROM_1 = {"A": 1, "B": 2, "C": 3}


@dataclass(frozen=True)
class Format:
    """`opening` is also given the number of moves to come, or None if it is unknown."""

    block: BlockWriter
    opening: Callable[[Hello, int | None], bytes] = lambda hello, count: b""
    closing: Callable[[End], bytes] = lambda end: b""


def _by_move(line: Callable[[Move], str]) -> BlockWriter:
    """For a format that shows the pegs, and so needs each whole move."""

    def write(hello: Hello, block: MoveSpan) -> bytes:
        return "".join([line(move) + "\n" for move in block.moves()]).encode()

    return write


def _by_action(line: Callable[[int, Action], str]) -> BlockWriter:
    """For a format without pegs. `line` is also given the number of disks.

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


def _text(move: Move) -> str:
    return (
        f"{move.step}: disk {move.disk} {move.source} -> {move.target}"
        f"   before {_text_pegs(move.before)}   after {_text_pegs(move.after)}"
    )


def _text_pegs(pegs: Pegs) -> str:
    return " ".join(f"{peg}[{','.join(map(str, pegs[peg]))}]" for peg in PEGS)


def _csv(move: Move) -> str:
    stacks = [*move.before.values(), *move.after.values()]
    cells = ",".join(" ".join(map(str, stack)) for stack in stacks)
    return f"{move.step},{move.disk},{move.source},{move.target},{move.delay},{cells}"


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
    "text": Format(_by_move(_text)),
    "jsonl": Format(
        _by_move(lambda move: to_json(move_fields(move))),
        opening=lambda hello, count: _json_line(hello_fields(hello)),
        closing=lambda end: _json_line(end_fields(end)),
    ),
    "msgpack": Format(
        lambda hello, block: encode_span(block),
        opening=lambda hello, count: pack(hello_fields(hello)),
        closing=lambda end: pack(end_fields(end)),
    ),
    "csv": Format(_by_move(_csv), opening=lambda hello, count: _CSV_HEADER),
    "arrows": Format(_by_action(_arrow)),
    "pillars": Format(_by_move(_pillars)),
    "indexed": Format(_by_action(_indexed)),
    "pairs": Format(_by_action(_pair), opening=_count_line),
    "sentences": Format(_by_action(_sentence)),
    "triples": Format(
        _triples,
        opening=lambda hello, count: b"moves = [",
        closing=lambda end: b"]\n",
    ),
}
