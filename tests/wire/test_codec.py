import json

import pytest

from hanoi_stream import Damaged
from hanoi_stream.wire.codec import decode, to_json


def test_json_integers_above_2_to_the_53_are_strings_at_any_depth():
    fields = {"a": 2**53 - 1, "b": 2**53, "c": [{"d": 2**64 - 1}], "e": True}
    assert json.loads(to_json(fields)) == {
        "a": 2**53 - 1,
        "b": str(2**53),
        "c": [{"d": str(2**64 - 1)}],
        "e": True,
    }


@pytest.mark.parametrize(
    "message",
    ["", "[]", "[" * 50_000, "9" * 5000, b"", b"\xc1", b"\x81\x90\x01", b"\x80\x80"],
    ids=range(8),
)
def test_what_is_no_map_is_damaged(message):
    with pytest.raises(Damaged):
        decode(message)
