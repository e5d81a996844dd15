"""A run of steps in decimal, for the fast encoders.

Counting repeats itself. The last three digits go round and round, and the others seldom
change. So the digits are cut from a ready list, and no step is formatted by itself.
"""

_BELOW_1000 = [b"%d" % number for number in range(1000)]
_THREE_DIGITS = [digits.zfill(3) for digits in _BELOW_1000]


def decimal_steps(steps: range, opening: bytes = b"") -> tuple[list[bytes], ...]:
    """Two columns: `opening` with each step's thousands, and its last three digits."""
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
