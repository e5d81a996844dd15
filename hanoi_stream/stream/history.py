"""A game's moves in memory, at about a byte each.

A move is kept as its two pegs and whether it is an undo. Its disk and the pegs around
it are found by playing on from the last checkpoint, of which there is one a block.
Only delays above zero are kept, so a player who sends many moves at once costs least.
"""

from array import array
from bisect import bisect_left, bisect_right
from itertools import permutations
from typing import Any, NamedTuple

from hanoi_stream.puzzle.rules import PEGS, Pegs, copy
from hanoi_stream.puzzle.spans import BLOCK, Columns


class Route(NamedTuple):
    source: str
    target: str
    undo: bool = False


class Turn(NamedTuple):
    """A move, with the seconds, illegal tries and hints that came before it."""

    route: Route
    delay: float
    refused: int = 0
    hints: int = 0


ROUTES = [
    Route(*pegs, undo) for undo in (False, True) for pegs in permutations(PEGS, 2)
]
CODES = {route: code for code, route in enumerate(ROUTES)}


class History:
    """A game's moves. It trusts its caller to give legal moves and held steps."""

    def __init__(self, start: Pegs) -> None:
        self._codes = bytearray()
        self._checkpoints = [copy(start)]
        self._delayed_steps = array("Q")
        self._delays = array("d")
        self._counts: dict[int, dict[str, int]] = {}  # by step, where there are any
        # Where the last read ended, since most reads go on from there.
        self._bookmark = 0, self._checkpoints[0]

    def add(self, turn: Turn, after: Pegs) -> None:
        route, delay, refused, hints = turn
        self._codes.append(CODES[route])
        step = len(self._codes)
        if delay:
            self._delayed_steps.append(step)
            self._delays.append(delay)
        if refused or hints:
            self._counts[step] = {"refused": refused, "hints": hints}
        if step % BLOCK == 0:
            self._checkpoints.append(copy(after))

    def cut_after(self, step: int) -> None:
        for later in range(step + 1, len(self._codes) + 1):
            self._counts.pop(later, None)
        delays = bisect_right(self._delayed_steps, step)
        del self._codes[step:], self._checkpoints[step // BLOCK + 1 :]
        del self._delayed_steps[delays:], self._delays[delays:]
        self._bookmark = 0, self._checkpoints[0]

    def route(self, step: int) -> Route:
        return ROUTES[self._codes[step - 1]]

    def extras(self, since: int, until: int) -> dict[int, dict[str, Any]]:
        """Return the undos and the counts of some moves, as a span holds them."""
        extras: dict[int, dict[str, Any]] = {}
        for step, code in enumerate(self._codes[since:until], since + 1):
            if step in self._counts:
                extras[step] = dict(self._counts[step])
            if ROUTES[code].undo:
                extras.setdefault(step, {})["undo"] = True
        return extras

    def delay_after(self, step: int) -> tuple[float, int]:
        """The delay of the move after `step`, and the last step that shares it."""
        index = bisect_left(self._delayed_steps, step + 1)
        if index == len(self._delayed_steps):
            return 0.0, len(self._codes)
        if self._delayed_steps[index] == step + 1:
            return self._delays[index], step + 1
        return 0.0, self._delayed_steps[index] - 1

    def pegs_at(self, step: int) -> Pegs:
        since, pegs = self._bookmark
        checkpoint = step - step % BLOCK
        if not checkpoint <= since <= step:
            since, pegs = checkpoint, self._checkpoints[step // BLOCK]
        pegs = copy(pegs)
        self._play(pegs, since, step)
        return pegs

    def columns(self, since: int, until: int) -> Columns:
        pegs = self.pegs_at(since)
        actions = self._play(pegs, since, until)
        self._bookmark = until, pegs
        return Columns.of(actions)

    def _play(self, pegs: Pegs, since: int, until: int) -> list[tuple[int, str, str]]:
        actions = []
        for code in self._codes[since:until]:
            source, target, _ = ROUTES[code]
            disk = pegs[source].pop()
            pegs[target].append(disk)
            actions.append((disk, source, target))
        return actions
