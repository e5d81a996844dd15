import pytest

from hanoi_stream import BadRequest
from hanoi_stream.wire.values import parse_step
from tests.support import LAST


@pytest.mark.parametrize(
    ("text", "step"),
    [("7", 7), (" 1,000 ", 1000), ("3E18", 3 * 10**18), ("2^64 - 1", LAST)],
)
def test_typed_steps_are_exact(text, step):
    assert parse_step("step", text) == step


@pytest.mark.parametrize("text", ["9^999", "2^64", "", "1,5", "1.5", "3-4", "-1"])
def test_anything_else_is_refused(text):
    with pytest.raises(BadRequest, match="step must be"):
        parse_step("step", text)
