import msgpack
import pytest

from hanoi_stream import Damaged, Puzzle
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import SolvedSpan
from hanoi_stream.wire.blocks import encode_span, move_width
from hanoi_stream.wire.validator import Validator
from tests.puzzles import expected_moves
from tests.support import unpacked

PUZZLE = Puzzle.tower(3)
MOVES = expected_moves(PUZZLE)
SOLVED = encode_span(SolvedSpan(0, 7, 0.0, Solution(PUZZLE)))


def accepted(data):
    return unpacked(
        b"".join(
            encode_span(span)
            for span in Validator(PUZZLE, 0, PUZZLE.start).accept(data)
        )
    )


def test_any_msgpack_layout_is_read_and_unknown_keys_are_ignored():
    moves = [{**move, "delay": float(move["step"] // 3)} for move in MOVES]
    assert (
        accepted(b"".join(msgpack.packb({"new": 1, **move}) for move in moves)) == moves
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"step": 4}, "a gap"),
        ({"step": 2}, "a repeated step"),
        ({"step": None}, "step must be"),
        ({"disk": 2}, "illegal"),
        ({"to": ["B"]}, "A, B or C"),
        ({"before": PUZZLE.start}, "does not start from"),
        ({"after": PUZZLE.goal}, "do not follow"),
        ({"delay": float("nan")}, "delay must be"),
        ({"delay": -1}, "delay must be"),
        ({"better": {}}, "lacks"),
        ({"type": "hello"}, "move was due"),
    ],
)
def test_a_bad_move_among_good_ones(change, cause):
    with pytest.raises(Damaged, match=cause):
        accepted(
            b"".join(map(msgpack.packb, [*MOVES[:2], MOVES[2] | change, *MOVES[3:]]))
        )


def test_no_changed_byte_passes_as_another_move():
    data = SOLVED
    for at in range(3 * move_width(3), 4 * move_width(3)):
        try:
            moves = accepted(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        except Damaged:
            continue
        assert [move | {"delay": 0.0} for move in moves] == MOVES


def test_cut_bytes_are_not_accepted_in_silence():
    with pytest.raises(Damaged, match="not whole"):
        accepted(SOLVED[:-1])
