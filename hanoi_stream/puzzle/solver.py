"""The shortest solve between two positions, as a function of the step.

A solve is a few legs for each disk. A leg is a whole tower transfer, or only the middle move of
one. Inside a transfer the bits of the step spell out every choice that the recursion would make,
so nothing recurses, nothing is remembered, and any step is reached in O(disks).
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import PEGS, Move, Pegs, copy, spare


class Call(NamedTuple):
    """One call of the textbook recursion: move the `disks` smallest disks as a tower."""

    disks: int
    source: str
    target: str
    via: str

    def __str__(self) -> str:
        disks = f"{self.disks} disk{'s' * (self.disks > 1)}"
        return f"move {disks} from {self.source} to {self.target} via {self.via}"


class Leg(NamedTuple):
    """`moves` moves of `call`, after its first `skip`."""

    call: Call
    skip: int
    moves: int


class Solution:
    """A puzzle's shortest solve, of `total` moves. Steps given to it must lie in range."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        places = _places(puzzle.start)
        self._legs = _plan(places, _places(puzzle.goal))
        self._first_steps: list[int] = []
        self._first_places: list[str] = []
        self.total = 0
        for leg in self._legs:
            self._first_steps.append(self.total)
            self._first_places.append(places)
            self.total += leg.moves
            places = _advance(places, leg.call, leg.skip + leg.moves)

    def leg_after(self, step: int) -> Leg:
        """What is left, at `step`, of the leg that holds the next move."""
        index = bisect_right(self._first_steps, step) - 1
        call, skip, count = self._legs[index]
        done = step - self._first_steps[index]
        return Leg(call, skip + done, count - done)

    def pegs_at(self, step: int) -> Pegs:
        if step == self.total:
            return self.puzzle.goal
        call, skip, _ = self.leg_after(step)
        places = _advance(
            self._first_places[bisect_right(self._first_steps, step) - 1], call, skip
        )
        pegs: Pegs = {peg: [] for peg in PEGS}
        for disk in range(len(places), 0, -1):
            pegs[places[disk - 1]].append(disk)
        return pegs

    def calls_at(self, step: int) -> list[Call]:
        """The calls that are open at move `step`, outermost first. The last one moves the disk."""
        call, skip, _ = self.leg_after(step - 1)
        number = skip + 1
        calls = list(_descend(call, number))
        return calls[: call.disks - (number & -number).bit_length() + 1]

    def calls_behind(self, move: Move) -> list[Call] | None:
        """The calls that are open at `move`, or None if it is no move of this solve."""
        if move.step > self.total or move.before != self.pegs_at(move.step - 1):
            return None
        calls = self.calls_at(move.step)
        return calls if calls[-1][:3] == (move.disk, move.source, move.target) else None

    def actions(self, since: int, until: int) -> Iterator[tuple[int, str, str]]:
        """Disk, source and target of the moves after step `since`, up to step `until`."""
        while since < until:
            (disks, source, target, via), skip, count = self.leg_after(since)
            count = min(count, until - since)
            ring = (source, via, target) if disks % 2 else (source, target, via)
            for n in range(skip + 1, skip + count + 1):
                yield (
                    (n & -n).bit_length(),
                    ring[(n & n - 1) % 3],
                    ring[((n | n - 1) + 1) % 3],
                )
            since += count

    def moves(self, since: int, until: int, delay: float = 0.0) -> Iterator[Move]:
        pegs = self.pegs_at(since)
        for step, (disk, source, target) in enumerate(
            self.actions(since, until), since + 1
        ):
            before = copy(pegs)
            pegs[target].append(pegs[source].pop())
            yield Move(step, disk, source, target, before, copy(pegs), delay)


solution_of = lru_cache(maxsize=64)(Solution)


def check_step(name: str, step: int, first: int, last: int) -> None:
    if type(step) is not int or not first <= step <= last:
        raise BadRequest(f"{name} must be {first} to {last}, not {short_repr(step)}")


def solve(puzzle: Puzzle, *, since: int = 0) -> Iterator[Move]:
    """The moves of the shortest solve after step `since`. Raises BadRequest if there is no such step."""
    solution = solution_of(puzzle)
    check_step("since", since, 0, solution.total)
    return solution.moves(since, solution.total)


def _places(pegs: Pegs) -> str:
    """The peg of each disk, smallest first: `"CAA"`."""
    return "".join(
        peg for _, peg in sorted((disk, peg) for peg in PEGS for disk in pegs[peg])
    )


def _descend(call: Call, number: int) -> Iterator[Call]:
    """The call in hand for each disk after `number` moves. A set bit says that the disk has moved."""
    disks, source, target, via = call
    for disk in range(disks, 0, -1):
        yield Call(disk, source, target, via)
        if number >> disk - 1 & 1:
            source, via = via, source
        else:
            target, via = via, target


def _advance(places: str, call: Call, number: int) -> str:
    tower = [
        c.target if number >> c.disks - 1 & 1 else c.source
        for c in _descend(call, number)
    ]
    return "".join(reversed(tower)) + places[call.disks :]


def _transfer(disks: int, source: str, target: str) -> Leg:
    return Leg(Call(disks, source, target, spare(source, target)), 0, 2**disks - 1)


def _single(disk: int, source: str, target: str) -> Leg:
    return Leg(
        Call(disk, source, target, spare(source, target)), 2 ** (disk - 1) - 1, 1
    )


def _scatter(peg: str, places: str) -> list[Leg]:
    """From a tower on `peg` to `places`."""
    legs = []
    for disk in range(len(places), 0, -1):
        if (home := places[disk - 1]) != peg:
            legs += [
                _transfer(disk - 1, peg, spare(peg, home)),
                _single(disk, peg, home),
            ]
            peg = spare(peg, home)
    return legs


def _gather(places: str, peg: str) -> list[Leg]:
    """From `places` to a tower on `peg`: scattering, played backwards."""
    return [
        Leg(Call(disks, target, source, via), skip, count)
        for (disks, source, target, via), skip, count in reversed(_scatter(peg, places))
    ]


def _plan(start: str, goal: str) -> list[Leg]:
    """The largest disk that is out of place moves either once or twice; try both."""
    disk = next(
        (d for d in range(len(start), 0, -1) if start[d - 1] != goal[d - 1]), None
    )
    if disk is None:
        return []
    source, target = start[disk - 1], goal[disk - 1]
    via = spare(source, target)
    start, goal = start[: disk - 1], goal[: disk - 1]
    once = [*_gather(start, via), _single(disk, source, target), *_scatter(via, goal)]
    twice = [
        *_gather(start, target),
        _single(disk, source, via),
        _transfer(disk - 1, target, source),
        _single(disk, via, target),
        *_scatter(source, goal),
    ]
    return _merged(min(once, twice, key=lambda legs: sum(leg.moves for leg in legs)))


def _merged(legs: list[Leg]) -> list[Leg]:
    """Join legs that add up to a taller transfer, so that a plain tower is one call."""
    merged: list[Leg] = []
    for leg in legs:
        if leg.moves:
            merged.append(leg)
        while len(merged) >= 3:
            disks, source, target, via = merged[-2].call
            if merged[-3:] != [
                _transfer(disks - 1, source, via),
                _single(disks, source, target),
                _transfer(disks - 1, via, target),
            ]:
                break
            merged[-3:] = [_transfer(disks, source, target)]
    return merged
