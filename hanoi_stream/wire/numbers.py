"""Numbers from outside, given as themselves or as text. Each raises BadRequest."""

import re
from contextlib import suppress

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.rules import MAX_STEP

# Between these, neither a number nor its reciprocal overflows a schedule.
SMALLEST, LARGEST = 1e-9, 1e9


def parse_int(name: str, value: object, low: int = 0, high: int = MAX_STEP) -> int:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,30}", value):
        value = int(value)
    if type(value) is not int:
        expected = f"a whole number from {low} to {high}"
        raise BadRequest(f"{name} must be {expected}, not {short_repr(value)}")
    if not low <= value <= high:
        raise BadRequest(f"{name} must be {low} to {high}, not {short_repr(value)}")
    return value


def parse_float(
    name: str, value: object, *, zero: bool = False, high: float = LARGEST
) -> float:
    """A number above 0, or also 0 itself if `zero`."""
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            number = float(value)
            if SMALLEST <= number <= high:
                return number
            if zero and number == 0:
                return 0.0
    lowest = "0 or more" if zero else "above 0"
    raise BadRequest(
        f"{name} must be {lowest} and at most {high:,.0f}, not {short_repr(value)}"
    )
