"""The shortest solve between two positions, as a function of the step.

`plan` cuts a solve into legs, each a part of one call of the textbook recursion. That
recursion moves a tower of n disks by moving n-1 aside, then disk n, then the n-1 back
on top. Each half takes 2^(n-1) - 1 moves. Written in binary, the number of moves made
so far therefore spells out every choice of the recursion:

- Position. Bit n-1 says whether disk n has moved. If it is 0, the disk is on the
  call's source, and the smaller disks are on their way to the spare peg. If it is 1,
  the disk is on the target, and they are on their way there from the spare peg. The
  next bit says the same about the next disk, within that smaller call.

- Move. Counting from m-1 to m turns exactly one bit on, the lowest set bit of m. That
  bit's disk makes move m. With the pegs numbered 0, 1, 2 round a ring, it goes from
  (m & (m-1)) mod 3 to ((m | (m-1)) + 1) mod 3. This takes a tower from peg 0 to peg 2
  if its height is odd, and to peg 1 if it is even.

Nothing recurses and nothing is remembered, so any step is reached in O(disks).
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.plan import Call, Leg, LoneMove, plan
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Move, Pegs, copy


class Solution:
    """A puzzle's shortest solve, of `total` moves. Steps must lie within it."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.total = 0
        self._legs = plan(puzzle.start, puzzle.goal)
        self._first_steps: list[int] = []
        self._still_disks: list[Pegs] = []
        pegs = puzzle.start
        for leg in self._legs:
            still = larger_disks(pegs, leg.call.disks)
            self._first_steps.append(self.total)
            self._still_disks.append(still)
            self.total += leg.moves
            pegs = _pegs_during(leg.call, leg.skip + leg.moves, still)

    def leg_after(self, step: int) -> Leg:
        """What is left, at `step`, of the leg that holds the next move."""
        index = self._leg_index(step)
        call, skip, moves = self._legs[index]
        done = step - self._first_steps[index]
        return Leg(call, skip + done, moves - done)

    def pegs_at(self, step: int) -> Pegs:
        if step == self.total:
            return self.puzzle.goal
        call, done, _ = self.leg_after(step)
        return _pegs_during(call, done, self._still_disks[self._leg_index(step)])

    def calls_at(self, step: int) -> list[Call]:
        """The calls that are open at move `step`. The last one moves the disk."""
        call, skip, _ = self._legs[self._leg_index(step - 1)]
        if skip:
            return [LoneMove(*call)]
        (disks, source, target, via), done, _ = self.leg_after(step - 1)
        number = done + 1
        calls = []
        for disk in range(disks, _moving_disk(number) - 1, -1):
            calls.append(Call(disk, source, target, via))
            if (number >> (disk - 1)) & 1:
                source, via = via, source
            else:
                target, via = via, target
        return calls

    def calls_behind(self, move: Move) -> list[Call] | None:
        """The calls that are open at `move`, or None if it is no move of this solve."""
        if move.step > self.total or move.before != self.pegs_at(move.step - 1):
            return None
        calls = self.calls_at(move.step)
        disk, source, target, _ = calls[-1]
        if (disk, source, target) != (move.disk, move.source, move.target):
            return None
        return calls

    def actions(self, since: int, until: int) -> Iterator[tuple[int, str, str]]:
        """Disk, source and target of the moves after step `since`, up to `until`."""
        while since < until:
            call, done, left = self.leg_after(since)
            count = min(left, until - since)
            ring = (call.source, call.target, call.via)
            if call.disks % 2:
                ring = (call.source, call.via, call.target)
            for number in range(done + 1, done + count + 1):
                source = ring[(number & (number - 1)) % 3]
                target = ring[((number | (number - 1)) + 1) % 3]
                yield _moving_disk(number), source, target
            since += count

    def _leg_index(self, step: int) -> int:
        return bisect_right(self._first_steps, step) - 1


solution_of = lru_cache(maxsize=64)(Solution)


def play(
    step: int, pegs: Pegs, actions: Iterable[tuple[int, str, str]], delay: float = 0.0
) -> Iterator[Move]:
    """Yield legal actions as moves from `pegs` at `step`. No two share a stack."""
    pegs = copy(pegs)
    a, b, c = pegs.values()
    for disk, source, target in actions:
        step += 1
        before = {"A": a.copy(), "B": b.copy(), "C": c.copy()}
        pegs[target].append(pegs[source].pop())
        after = {"A": a.copy(), "B": b.copy(), "C": c.copy()}
        yield Move(step, disk, source, target, before, after, delay)


def check_step(name: str, step: int, first: int, last: int) -> None:
    if type(step) is not int or not first <= step <= last:
        raise BadRequest(f"{name} must be {first} to {last}, not {short_repr(step)}")


def larger_disks(pegs: Pegs, than: int) -> Pegs:
    return {peg: [disk for disk in stack if disk > than] for peg, stack in pegs.items()}


def _moving_disk(number: int) -> int:
    """The disk of a call's move `number`: the place of its lowest set bit."""
    return (number & -number).bit_length()


def _pegs_during(call: Call, done: int, still: Pegs) -> Pegs:
    """The position after `done` moves of a call, on top of the `still` disks."""
    pegs = copy(still)
    disks, source, target, via = call
    for disk in range(disks, 0, -1):
        if (done >> (disk - 1)) & 1:
            pegs[target].append(disk)
            source, via = via, source
        else:
            pegs[source].append(disk)
            target, via = via, target
    return pegs
