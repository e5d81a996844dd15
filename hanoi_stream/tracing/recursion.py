"""The calls of a program's recursive function, as the halves of the textbook's.

In the textbook, a call moves the smaller disks aside (its first half), moves its own
disk, and brings the smaller disks back (its second half). Which half a call stands for
follows from what its parent has done before, and not from its arguments.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from hanoi_stream.tracing.transcript import Label, Place, Transcript

FIRST, SECOND = 1, 2

Function = tuple[str, tuple[str, ...]]
"""A name, and the names of its parameters."""


class Child(NamedTuple):
    """A recursive call, with the halves that it may stand for."""

    parent: int
    halves: tuple[int, ...]


class Recursion:
    """`children` are the recursive calls behind some moves, in the order of opening."""

    def __init__(
        self, transcript: Transcript, function: Function, moves: Iterable[Place]
    ) -> None:
        self.transcript = transcript
        self.children: dict[int, Child] = {}
        self._function = function
        self._has_child: set[int] = set()
        self._has_moved: set[int] = set()
        for place in moves:
            self._add(place)

    def innermost(self, place: Place) -> Place | None:
        """Where the function's innermost open call stands."""
        return next(filter(self._is_own, self.transcript.outwards(place)), None)

    def open_at(self, place: Place) -> list[int]:
        """The function's open calls, outermost first."""
        own = filter(self._is_own, self.transcript.outwards(place))
        return [call for call, _ in own][::-1]

    def _is_own(self, place: Place) -> bool:
        call, _ = place
        return function_of(self.transcript.label(call)) == self._function

    def _add(self, place: Place) -> None:
        chain = []
        for call, _ in filter(self._is_own, self.transcript.outwards(place)):
            chain.append(call)
            if call in self.children:
                break
        for parent, call in pairwise(reversed(chain)):
            self.children[call] = Child(parent, self._next_halves(parent))
            self._has_child.add(parent)
        self._has_moved.update(chain[:1])

    def _next_halves(self, parent: int) -> tuple[int, ...]:
        if parent in self._has_child:
            return (SECOND,)
        # Either its first half printed nothing, or it printed too early.
        if parent in self._has_moved:
            return SECOND, FIRST
        return (FIRST,)


def function_of(label: Label) -> Function:
    return label.function, label.names


def recursive_function(transcript: Transcript, moves: list[Place]) -> Function | None:
    """The one that is open most often at once, if any is open twice."""
    deepest = Counter[Function]()
    for place in moves:
        labels = (transcript.label(call) for call, _ in transcript.outwards(place))
        deepest |= Counter(map(function_of, labels))
    for function, depth in deepest.most_common(1):
        if depth > 1:
            return function
    return None
