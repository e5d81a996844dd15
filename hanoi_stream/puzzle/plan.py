"""The shortest way between two positions, as a short list of legs.

Disks larger than the largest misplaced one never move. That disk can only move when
all smaller ones are stacked on the third peg. So a solve has three parts: gather the
smaller disks into a tower, move the disk, and scatter the tower to the goal. Sometimes
it is shorter to move the disk twice, by way of the third peg. Both ways are planned,
and the shorter one is taken.

Scattering a tower is, for each disk that must leave it, one transfer of the smaller
disks and one single move. Gathering is scattering played backwards. A plan thus has a
few legs for each disk, however many moves it makes.
"""

from typing import NamedTuple

from hanoi_stream.puzzle.rules import PEGS, Pegs, spare
from hanoi_stream.words import counted


class Call(NamedTuple):
    """One call of the textbook recursion: move the smallest `disks` as a tower."""

    disks: int
    source: str
    target: str
    via: str

    def __str__(self) -> str:
        disks = counted(self.disks, "disk")
        return f"move {disks} from {self.source} to {self.target} via {self.via}"


class Leg(NamedTuple):
    """A part of `call`: the `moves` moves that follow its first `skip`."""

    call: Call
    skip: int
    moves: int


def plan(start: Pegs, goal: Pegs) -> list[Leg]:
    now, wanted = _places(start), _places(goal)
    misplaced = [index + 1 for index, peg in enumerate(now) if peg != wanted[index]]
    if not misplaced:
        return []
    disk = max(misplaced)
    source, target = now[disk - 1], wanted[disk - 1]
    via = spare(source, target)
    smaller_now, smaller_wanted = now[: disk - 1], wanted[: disk - 1]
    once = [
        *_gather(smaller_now, via),
        _single(disk, source, target),
        *_scatter(via, smaller_wanted),
    ]
    twice = [
        *_gather(smaller_now, target),
        _single(disk, source, via),
        _transfer(disk - 1, target, source),
        _single(disk, via, target),
        *_scatter(source, smaller_wanted),
    ]
    return _merge(min(once, twice, key=_length))


def distance(start: Pegs, goal: Pegs) -> int:
    """The length of `plan`, without making it."""
    now, wanted = _places(start), _places(goal)
    while now and now[-1] == wanted[-1]:
        del now[-1], wanted[-1]
    if not now:
        return 0
    source, target = now.pop(), wanted.pop()
    via = spare(source, target)
    transfer = (1 << len(now)) - 1
    once = _to_tower(now, via) + 1 + _to_tower(wanted, via)
    twice = _to_tower(now, target) + 1 + transfer + 1 + _to_tower(wanted, source)
    return min(once, twice)


def _to_tower(places: list[str], peg: str) -> int:
    """The moves between `places` and a tower on `peg`, in either direction."""
    moves = 0
    for disk in range(len(places), 0, -1):
        if places[disk - 1] != peg:
            moves += 1 << (disk - 1)
            peg = spare(peg, places[disk - 1])
    return moves


def _places(pegs: Pegs) -> list[str]:
    """The peg of each disk, smallest first."""
    peg_of = {disk: peg for peg in PEGS for disk in pegs[peg]}
    return [peg_of[disk] for disk in sorted(peg_of)]


def _length(legs: list[Leg]) -> int:
    return sum(leg.moves for leg in legs)


def _transfer(disks: int, source: str, target: str) -> Leg:
    """A whole tower's move."""
    call = Call(disks, source, target, spare(source, target))
    return Leg(call, skip=0, moves=2**disks - 1)


def _single(disk: int, source: str, target: str) -> Leg:
    """One disk's move, which is the middle move of its tower's transfer."""
    call = Call(disk, source, target, spare(source, target))
    return Leg(call, skip=2 ** (disk - 1) - 1, moves=1)


def _scatter(peg: str, places: list[str]) -> list[Leg]:
    """From a tower on `peg` to `places`."""
    legs = []
    for disk in range(len(places), 0, -1):
        home = places[disk - 1]
        if home != peg:
            aside = spare(peg, home)
            legs += [_transfer(disk - 1, peg, aside), _single(disk, peg, home)]
            peg = aside
    return legs


def _gather(places: list[str], peg: str) -> list[Leg]:
    """From `places` to a tower on `peg`."""
    legs = []
    for call, skip, moves in reversed(_scatter(peg, places)):
        backwards = call._replace(source=call.target, target=call.source)
        legs.append(Leg(backwards, skip, moves))
    return legs


def _merge(legs: list[Leg]) -> list[Leg]:
    """Join legs that add up to a taller transfer, so that a plain tower is one call."""
    merged: list[Leg] = []
    for leg in legs:
        if leg.moves:
            merged.append(leg)
        while len(merged) >= 3:
            disks, source, target, via = merged[-2].call
            parts = [
                _transfer(disks - 1, source, via),
                _single(disks, source, target),
                _transfer(disks - 1, via, target),
            ]
            if merged[-3:] != parts:
                break
            merged[-3:] = [_transfer(disks, source, target)]
    return merged
