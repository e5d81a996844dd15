"""The pegs as a list shows them, between its moves or in place of them."""

import re
from array import array
from collections.abc import Sequence

from hanoi_stream.lists.move_list import LineNumbers
from hanoi_stream.puzzle.judge import Claim
from hanoi_stream.puzzle.rules import PEGS, Pegs

Stacks = Sequence[Sequence[int]]

UNKNOWN, CONTRADICTORY = 0, 1
_LONGEST = 2000

_STACK = r"\[[0-9, ]*\]"
_LABEL = r"""(?:["']?\w+(?: \w)?["']?\s*[:=]\s*|\b[ABC])?"""
_THREE = rf"[\[({{]?{_LABEL}{_STACK}(?:[\s,;|]*{_LABEL}{_STACK}){{2}}[\])}}]?"
_POSITION = re.compile(rf"(?:\b(?P<before>before)\s|\bafter\s)?(?P<stacks>{_THREE})")
_STACKS = re.compile(_STACK)
_LONE_STACK = re.compile(rf"[-*\s]*(?P<label>{_LABEL})\**\s*(?P<stack>{_STACK}),?")
_PILLARS = re.compile(r"A[^\s:]{1,3}:(\S*) B[^\s:]{1,3}:(\S*) C[^\s:]{1,3}:(\S*) ")
_NUMBERS = re.compile(r"[0-9]{1,9}")


def take_positions(line: str) -> tuple[str, Stacks | None, Stacks | None]:
    """The line without its positions, and those before and after its move."""
    pillars = _PILLARS.match(line)
    if pillars:
        stacks = [numbers_in(stack)[::-1] for stack in pillars.groups()]
        return line[pillars.end() :], stacks, None
    before = after = None
    if line.count("[") >= 3 and len(line) < _LONGEST:
        for found in reversed(list(_POSITION.finditer(line))):
            stacks = list(map(numbers_in, _STACKS.findall(found["stacks"])))
            if not (is_position(stacks) or [] in stacks):
                continue
            line = line[: found.start()] + line[found.end() :]
            if found["before"]:
                before = stacks
            else:
                after = stacks
    return line, before, after


def is_only_position(line: str) -> bool:
    """As Python prints a dictionary of the three pegs."""
    rest, _, after = take_positions(line)
    return after is not None and not rest.strip("{} ")


def lone_stack(line: str) -> tuple[list[int], bool] | None:
    """A line that is one peg's disks, and whether it could be nothing else."""
    found = _LONE_STACK.fullmatch(line)
    if not found:
        return None
    stack = numbers_in(found["stack"])
    return stack, bool(found["label"]) or len(stack) not in (2, 3)


def numbers_in(text: str) -> list[int]:
    return list(map(int, _NUMBERS.findall(text)))


def is_position(stacks: Stacks) -> bool:
    """Three stacks that hold each disk once. No three moves look like that."""
    disks = sorted(disk for stack in stacks for disk in stack)
    if len(stacks) != 3 or not disks or disks[0] > 1:
        return False
    return disks == list(range(disks[0], disks[0] + len(disks)))


def is_top_first(stacks: Stacks) -> bool | None:
    """None if no stack is high enough to tell."""
    for stack in stacks:
        if len(stack) > 1:
            return stack[0] < stack[1]
    return None


def as_pegs(stacks: Stacks, top_first: bool | None) -> Pegs:
    if any(0 in stack for stack in stacks):
        stacks = [[disk + 1 for disk in stack] for stack in stacks]
    order = -1 if top_first else 1
    return {peg: list(stack[::order]) for peg, stack in zip(PEGS, stacks, strict=True)}


def fingerprint(pegs: Pegs) -> int:
    """Two bytes for a position, so that millions can be kept until they are judged."""
    return 2 + hash(tuple(map(tuple, pegs.values()))) % (2**16 - 2)


class ShownPegs:
    """A fingerprint for each step, and the `states` that come before any move."""

    def __init__(self) -> None:
        self.fingerprints = array("H")
        self.states = States()
        self._top_first: bool | None = None

    def add(self, stacks: Stacks, step: int, line: int) -> None:
        if not is_position(stacks):
            return
        if self._top_first is None:
            self._top_first = is_top_first(stacks)
        pegs = as_pegs(stacks, self._top_first)
        marks, mark = self.fingerprints, fingerprint(pegs)
        if not step:
            self.states.add(pegs, line)
            del marks[:]  # of several before the first move, the last counts
        marks.extend([UNKNOWN] * (step + 1 - len(marks)))
        marks[step] = mark if marks[step] in (UNKNOWN, mark) else CONTRADICTORY


class States:
    """Positions that follow each other, kept as the first and the moves between them.

    `jump` is the line of the first that is not one move from the one before.
    """

    def __init__(self) -> None:
        self.first: tuple[int, Pegs] | None = None
        self.kinds: dict[Claim, int] = {}
        self.codes = array("H")
        self.lines = LineNumbers()
        self.jump: int | None = None
        self._last: Pegs | None = None

    def add(self, pegs: Pegs, line: int) -> None:
        last, self._last = self._last, pegs
        if last is None:
            self.first = line, pegs
        elif last != pegs and self.jump is None:
            move = move_between(last, pegs)
            if move is None:
                self.jump = line
                return
            self.codes.append(self.kinds.setdefault(move, len(self.kinds)))
            self.lines.add(line)


def move_between(before: Pegs, after: Pegs) -> tuple[int, str, str] | None:
    """The one disk that has gone from one peg's top to another's, if that is all."""
    for source in PEGS:
        for target in PEGS:
            if (
                source != target
                and before[source]
                and after[source] == before[source][:-1]
            ):
                disk = before[source][-1]
                moved = before | {
                    source: after[source],
                    target: [*before[target], disk],
                }
                if moved == after:
                    return disk, source, target
    return None
