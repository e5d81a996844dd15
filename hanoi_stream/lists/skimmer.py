"""The quick way through a long list whose lines all differ.

A step's number, or the pegs beside a move, make each line unlike the others. The part
that tells its move still repeats, so that part can be looked up.
"""

import re
from contextlib import suppress
from typing import NamedTuple

_MOST_KEYS = 1000


class _Cut(NamedTuple):
    """`keep` finds a line's key. `mark` occurs equally often in every line."""

    keep: re.Pattern[str]
    mark: str


def _cut(keep: str, mark: str = "") -> _Cut:
    """A line that does not fit still matches, with an empty key."""
    return _Cut(re.compile(rf"{keep}.*+\n|.*+\n"), mark)


# The first that suits a list is used, so those that keep the most come first.
_CUTS = (
    _cut(r"(.*+)"),  # the whole line
    _cut(r"([^0-9\n]*+)[0-9]++(.*+)"),  # all but the first number
    _cut(r"(.*[^0-9\n])[0-9]++(.*+)"),  # all but the last number
    # From the step to the pegs. The first two do what the third does, but sooner.
    _cut(r'\{"type":"move","step":[0-9]++([^\[]{0,200}+)', '{"type":"move"'),
    _cut(r"[0-9]++([^\[]{0,200}+)", "["),
    _cut(r"([^0-9\n]*+)[0-9]++([^\[]{0,200}+)", "["),
    _cut(r"[0-9]++(,[^,]{0,40}+,[^,]{0,40}+,[^,]{0,40}+)", ","),  # cells 2 to 4
    _cut(r"(.).* (.*+)", ":"),  # the first letter and the last word
)


class Skimmer:
    """Learns from lines that were read in full, and then gives others' codes.

    A cut is dropped once it gives two different moves one key, or has too many keys.
    """

    def __init__(self) -> None:
        self._codes: dict[_Cut, dict[object, int]] = {cut: {} for cut in _CUTS}
        self._example = ""

    def learn(self, line: str, code: int) -> None:
        self._example = line + "\n"
        for cut, codes in list(self._codes.items()):
            keys = cut.keep.findall(self._example)
            suits = any(keys[0]) and codes.setdefault(keys[0], code) == code
            if not suits or len(codes) > _MOST_KEYS:
                del self._codes[cut]

    def skim(self, lines: str) -> list[int]:
        """There are none unless every line is familiar."""
        if not (self._codes and self._example):
            return []
        cut, codes = next(iter(self._codes.items()))
        keys = cut.keep.findall(lines)
        # Two lines that ran together would otherwise pass for one.
        marks = len(keys) * self._example.count(cut.mark)
        if not cut.mark or lines.count(cut.mark) == marks:
            with suppress(KeyError):
                return list(map(codes.__getitem__, keys))
        return []
