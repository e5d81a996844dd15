"""Positions as people type them, and the puzzle that two of them make."""

import json
from collections.abc import Mapping, Sequence
from typing import Self

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, Pegs, copy

Position = str | Mapping[str, Sequence[int]] | Sequence[Sequence[int]]

_SPELLINGS = "write a peg letter, three stacks like 3//2,1 or JSON like [[3],[],[2,1]]"


class Puzzle:
    """A start and a goal position with the same disks.

    Each is a peg letter (a whole tower), three stacks (`"3//2,1"` or `[[3], [], [2, 1]]`) or a
    pegs map. Raises BadRequest if either is impossible.
    """

    def __init__(
        self, start: Position = "A", goal: Position = "C", *, disks: int | None = None
    ) -> None:
        if disks is not None and (
            type(disks) is not int or not 1 <= disks <= MAX_DISKS
        ):
            raise BadRequest(f"disks must be 1 to {MAX_DISKS}, not {short_repr(disks)}")
        positions = {"start": _read("start", start), "goal": _read("goal", goal)}
        for name, position in positions.items():
            if isinstance(position, dict):
                count = sum(map(len, position.values()))
                if disks not in (None, count):
                    raise BadRequest(
                        f"{name} has {count} disks, but the puzzle has {disks}; make them agree"
                    )
                disks = count
        if disks is None:
            raise BadRequest(
                "the number of disks is missing; give disks, or spell out start or goal"
            )
        self._disks = disks
        self._start, self._goal = (
            position if isinstance(position, dict) else tower(disks, position)
            for position in positions.values()
        )

    @classmethod
    def tower(cls, disks: int) -> Self:
        """The classic puzzle: a tower from A to C."""
        return cls(disks=disks)

    @property
    def disks(self) -> int:
        return self._disks

    @property
    def start(self) -> Pegs:
        return copy(self._start)

    @property
    def goal(self) -> Pegs:
        return copy(self._goal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and (self._start, self._goal) == (
            other._start,
            other._goal,
        )

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return (
            f"Puzzle({format_position(self._start)!r}, {format_position(self._goal)!r})"
        )

    def __str__(self) -> str:
        start, goal = (
            next(
                (peg for peg in PEGS if len(pegs[peg]) == self.disks),
                format_position(pegs),
            )
            for pegs in (self._start, self._goal)
        )
        return f"{self.disks} disk{'s' * (self.disks > 1)} from {start} to {goal}"


def tower(disks: int, peg: str) -> Pegs:
    return {name: list(range(disks, 0, -1)) if name == peg else [] for name in PEGS}


def format_position(pegs: Pegs) -> str:
    """A position as it is typed: `3//2,1`."""
    return "/".join(",".join(map(str, pegs[peg])) for peg in PEGS)


def checked_pegs(name: str, stacks: object) -> Pegs:
    """Three stacks or a pegs map, as a legal position. Raises BadRequest."""
    if isinstance(stacks, Mapping):
        if not stacks.keys() <= set(PEGS):
            raise BadRequest(
                f"{name} names the pegs {short_repr(list(stacks))}; they are A, B and C"
            )
        stacks = [stacks.get(peg, []) for peg in PEGS]
    if not isinstance(stacks, list | tuple) or len(stacks) != len(PEGS):
        raise BadRequest(f"{name} must have three pegs; {_SPELLINGS}")
    if not all(
        isinstance(s, list | tuple) and all(type(disk) is int for disk in s)
        for s in stacks
    ):
        raise BadRequest(f"{name} must hold disk numbers; {_SPELLINGS}")
    disks = sorted(disk for stack in stacks for disk in stack)
    if not 1 <= len(disks) <= MAX_DISKS:
        raise BadRequest(f"{name} must have 1 to {MAX_DISKS} disks, not {len(disks)}")
    if disks != list(range(1, len(disks) + 1)):
        raise BadRequest(
            f"{name} must hold each disk from 1 to {len(disks)} exactly once"
        )
    pegs = dict(zip(PEGS, map(list, stacks), strict=True))
    for peg, stack in pegs.items():
        if stack != sorted(stack, reverse=True):
            raise BadRequest(
                f"{name} has a disk on a smaller one on peg {peg}; list stacks bottom to top"
            )
    return pegs


def _read(name: str, position: object) -> Pegs | str:
    """Pegs, or the letter of a tower whose height is not known yet."""
    if not isinstance(position, str):
        return checked_pegs(name, position)
    text = position.strip()
    if text.upper() in PEGS:
        return text.upper()
    try:
        if text.startswith(("[", "{")):
            stacks = json.loads(text)
        else:
            stacks = [
                list(map(int, stack.replace(",", " ").split()))
                for stack in text.split("/")
            ]
    except (ValueError, RecursionError):
        raise BadRequest(
            f"{name} {short_repr(position)} is no position; {_SPELLINGS}"
        ) from None
    return checked_pegs(name, stacks)
