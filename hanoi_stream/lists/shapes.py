"""Lines of one shape, and the ways in which their columns can be read as moves.

A program prints all its moves alike. Put such lines under each other, and the values
stand in columns. Words, arrows and counting say what some columns are. Each way to
give the rest a role is a reading.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from hanoi_stream.lists.listing import Line, Spelled
from hanoi_stream.lists.pattern import ANY_WORD, Field, Part, Pattern
from hanoi_stream.lists.tokens import FRACTION, REMARK, Kind, Token, Tokenizer
from hanoi_stream.puzzle.rules import MAX_DISKS

Key = tuple[Kind | str, ...]

MOST_COLUMNS = 8
_WORDS = (Kind.WORD, Kind.FILLER)
_NOT_READ = {
    Kind.NUMBER: r"\d++(?:\.\d+)?",
    Kind.FRACTION: rf"{FRACTION}|\d++(?:\.0+)?",
    Kind.REMARK: REMARK,
}
_REPEATS = re.compile(r"(.{0,30}?)([^,].{0,28}?[^,])(?:(,*)\2)+")


class Roles(NamedTuple):
    """The columns of a reading. One that `is_backwards` names the target first."""

    source: int | None
    target: int
    disk: int | None
    is_backwards: bool = False


class Shape:
    """The `rows` of tokens that one statement of a program could have printed."""

    def __init__(self, line: Line, row: list[Token]) -> None:
        self.lines = [line]
        self.rows = [row]
        self.tokens = row
        self.kinds = {token.kind for token in row}

    @cached_property
    def marks(self) -> dict[int, Kind | None]:
        """For each column of values, what the words or arrow before it say it is."""
        values = (at for at, token in enumerate(self.tokens) if token.is_value)
        return {at: mark_of(self.tokens, at) for at in values}

    @property
    def is_directed(self) -> bool:
        return not {Kind.FROM, Kind.TO, Kind.ARROW}.isdisjoint(self.marks.values())

    @property
    def is_bare(self) -> bool:
        """Whether it is numbers and punctuation alone, as a drawing is too."""
        return self.kinds <= {Kind.NUMBER, Kind.MARK, Kind.FRACTION, Kind.REMARK}

    def readings(self, disks: int | None) -> list[Roles]:
        """Return the ways to read it, the usual one first: disk, source, target."""
        if len(self.marks) > 3 * MOST_COLUMNS or self._has_broken_disk():
            return []
        found = []
        for source, target in self._routes():
            is_backwards = (
                source is not None and source > target and not self.is_directed
            )
            for disk in self._disks(source, target, disks):
                found.append(Roles(source, target, disk, is_backwards))
        return found

    def is_ruled_out(self, roles: Roles) -> bool:
        """Whether it has over three pegs, or many moves from a peg to itself."""
        moves = self.moves(roles)
        names = {name for move in moves for name in move[1:] if name}
        going_nowhere = sum(move.source == move.target for move in moves)
        return len(names) > 3 or 3 * going_nowhere > len(moves)

    def moves(self, roles: Roles) -> list[Spelled]:
        source, target, disk, _ = roles
        return [
            Spelled.of(
                None if disk is None else row[disk].text,
                None if source is None else row[source].text,
                row[target].text,
            )
            for row in self.rows
        ]

    def pattern(self, roles: Roles, names: Sequence[str]) -> Pattern:
        fields = {roles.source: "from", roles.target: "to", roles.disk: "disk"}
        text, done = self.lines[0].text, self.tokens[0].start
        parts: list[Part] = []
        for at, token in enumerate(self.tokens):
            if at in fields:
                field = Field(fields[at])
            elif (
                at in self.marks
                and self._counts_up(at)
                and "step" not in fields.values()
            ):
                field, fields[at] = Field("step"), "step"
            elif token.kind in (Kind.REMARK, Kind.FRACTION) or self._varies(at):
                field = Field("", _NOT_READ.get(token.kind, ANY_WORD))
            else:
                continue
            parts += [text[done : token.start], field]
            done = token.end
        parts.append(text[done : self.tokens[-1].end])
        return Pattern([part for part in parts if part], names)

    def has_unread_numbers(self, roles: Roles) -> bool:
        """Whether a number is left over that varies, or may be a disk that does not."""
        return any(
            self._varies(at) or self.tokens[at - 1].kind is Kind.WORD
            for at in self._spare_numbers(*roles[:3])
        )

    def out_of_order(self) -> Line | None:
        """Return the first line whose step is lower than the one before."""
        at = next(iter(self.marks))
        if len(self.rows) < 4 or not self._is_number(at):
            return None
        steps = list(map(float, self._column(at)))
        if not self._counts_up(at) and len(set(steps)) < len(steps):
            return None
        falls = (n for n, (a, b) in enumerate(pairwise(steps), 1) if b < a)
        return next(map(self.lines.__getitem__, falls), None)

    def _routes(self) -> Iterator[tuple[int | None, int]]:
        """Yield each pair of columns that may be the source and the target."""
        sources = self._marked(Kind.FROM)
        targets = self._marked(Kind.TO) or self._marked(Kind.ARROW)[-1:]
        if len(sources) > 1 or len(targets) > 1:
            return
        if (Kind.FROM in self.kinds and not sources) or (
            Kind.TO in self.kinds and not targets
        ):
            return  # it names a peg that is not known as one
        pegs = self._may_be_pegs(sources + targets)[-MOST_COLUMNS:]
        if sources and targets:
            pairs = [(sources[0], targets[0])]
        elif sources:
            if Kind.BACK_ARROW in self.kinds:
                pegs = [at for at in pegs if at < sources[0]]
            pairs = [(sources[0], at) for at in reversed(pegs)]
        elif targets:
            before = [at for at in reversed(pegs) if at < targets[0]]
            after = [at for at in pegs if at > targets[0] and self._marked(Kind.TO)]
            pairs = [(at, targets[0]) for at in before + after]
        else:
            pairs = [(b, a) for a, b in combinations(reversed(pegs), 2)]
            pairs += [(b, a) for a, b in pairs]
        names = [at for at in pegs if not self._is_number(at)]
        for source, target in pairs:
            has_third_peg = set(names) - {source, target} and not (sources and targets)
            if self._is_number(source) == self._is_number(target) and not has_third_peg:
                yield source, target
        if not sources:
            yield from self._targets_alone(targets or pegs[::-1])

    def _targets_alone(self, targets: list[int]) -> Iterator[tuple[int | None, int]]:
        """Yield the routes of lines that have one peg, and one more value at most."""
        for target in targets:
            others = [
                at
                for at, mark in self.marks.items()
                if at != target
                and mark is not Kind.STEP
                and not self._numbers_lines(at)
            ]
            if len(others) > 1 or not all(map(self._is_number, others)):
                continue
            yield None, target
            # In `(move-disk 1 3)`, the first number may be a peg all the same.
            for at in self._marked(Kind.DISK)[:1]:
                if at < target and self._is_number(target):
                    yield at, target

    def _may_be_pegs(self, taken: list[int]) -> list[int]:
        columns = [
            at
            for at, mark in self.marks.items()
            if mark in (None, Kind.PEG, Kind.ARROW)
            if at not in taken and len(set(self._column(at))) <= 4
            if not (len(self.rows) > 3 and self._counts_up(at))
        ]
        # A peg may stay the same in a few lines, or in a faulty list.
        varying = [at for at in columns if self._varies(at)]
        names = [at for at in varying + taken if not self._is_number(at)]
        if len(self.rows) <= 3 or len(varying + taken) < 2 or not varying:
            return columns
        if len(names) == 1:
            return [at for at in columns if at in varying or not self._is_number(at)]
        return varying

    def _disks(
        self, source: int | None, target: int, disks: int | None
    ) -> Sequence[int | None]:
        """Return the columns that may be the disk, or else None if none is needed."""
        marked = [at for at in self._marked(Kind.DISK) if at != source]
        if marked:
            return marked[:1]
        columns = [
            at
            for at, mark in self.marks.items()
            if mark in (None, Kind.ARROW) and at not in (source, target)
            if self._is_number(at)
            if self._varies(at) or len(self.rows) == 1 or self._is_object_of_verb(at)
            if not self._counts_up(at) or (source is None and len(self.rows) < 3)
            if self._is_within(at, disks or MAX_DISKS)
        ]
        if source is None:
            return [at for at in columns if at < target or not self._is_number(target)]
        # Several more numbers are rather the disks on the pegs.
        return (
            columns
            if columns and len(self._spare_numbers(source, target)) < 3
            else [None]
        )

    def _spare_numbers(self, *taken: int | None) -> list[int]:
        return [
            at
            for at, mark in self.marks.items()
            if mark is None and at not in taken
            if self._is_number(at) and not self._counts_up(at)
        ]

    def _marked(self, kind: Kind) -> list[int]:
        return [at for at, mark in self.marks.items() if mark is kind]

    def _column(self, at: int) -> list[str]:
        return [row[at].text.upper() for row in self.rows]

    def _varies(self, at: int) -> bool:
        return len(set(self._column(at))) > 1

    def _is_number(self, at: int) -> bool:
        return self.tokens[at].kind is Kind.NUMBER

    def _is_within(self, at: int, most: int) -> bool:
        return 2 * sum(float(n) <= most for n in self._column(at)) > len(self.rows)

    def _counts_up(self, at: int) -> bool:
        """Whether it numbers the lines. No three disks in a row do that."""
        if not self._is_number(at):
            return False
        numbers = list(map(float, self._column(at)))
        rises = [later - earlier for earlier, later in pairwise(numbers)]
        if not rises:
            return numbers[0] <= 1
        return min(rises) > 0 or 2 * rises.count(1) > len(rises)

    def _numbers_lines(self, at: int) -> bool:
        """Whether it counts up, and stands before two more values."""
        is_sure = self.is_directed or len(self.rows) > 3
        return is_sure and self._counts_up(at) and at < sorted(self.marks)[-2]

    def _is_object_of_verb(self, at: int) -> bool:
        """Whether it stands as in "Move 3 from"."""
        kinds = [token.kind for token in self.tokens[at - 1 : at + 2]]
        return kinds == [Kind.VERB, Kind.NUMBER, Kind.FROM]

    def _has_broken_disk(self) -> bool:
        kinds = pairwise(token.kind for token in self.tokens)
        return (Kind.DISK, Kind.FRACTION) in kinds


def mark_of(tokens: Sequence[Token], at: int) -> Kind | None:
    """Return what the tokens before a value say: FROM, TO, ARROW, DISK, PEG or STEP."""
    is_number = tokens[at].kind is Kind.NUMBER
    if is_number and at > 1:
        peg, bracket = tokens[at - 2 : at]
        if peg.is_value and bracket.text == "[" and peg.end == bracket.start:
            return Kind.DISK  # on a peg, as in A[2]
    mark, words = None, 0
    for token in reversed(tokens[:at]):
        if token.kind in (Kind.FROM, Kind.TO, Kind.ARROW):
            return token.kind
        if token.kind is Kind.BACK_ARROW:
            return Kind.FROM
        if token.kind in (Kind.DISK, Kind.STEP) and is_number and not (words or mark):
            return token.kind
        if token.kind is Kind.PEG and not words:
            mark = Kind.PEG
        elif token.kind is Kind.WORD and words < 2:
            words += 1
        elif token.kind is not Kind.FILLER and token.text not in tuple(":=#([<"):
            break
    return mark


def key_of(tokens: Sequence[Token]) -> Key:
    """Return what the lines of one shape have in common."""
    return tuple(map(_key_part, tokens))


def _key_part(token: Token) -> Kind | str:
    if token.kind in _WORDS:
        return Kind.WORD
    if token.is_value or token.kind in _NOT_READ:
        return token.kind
    return token.text.lower()


def shapes_in(lines: Sequence[Line], tokenizer: Tokenizer) -> list[Shape]:
    shapes: dict[Key, Shape] = {}
    for line in lines:
        for row in rows_of(tokenizer.split(line.text)):
            key = key_of(row)
            if key in shapes:
                shapes[key].lines.append(line)
                shapes[key].rows.append(row)
            elif sum(token.is_value for token in row) > 1:
                shapes[key] = Shape(line, row)
    return list(shapes.values())


def rows_of(tokens: list[Token]) -> list[list[Token]]:
    """Return a row for each move, if a line ends with several that are alike."""
    while tokens and tokens[-1].text in (".", ",", "…"):
        tokens = tokens[:-1]
    letters: dict[Kind | str, str] = {}
    spelling = "".join(
        "," if token.text.lower() in (",", ";", ".", "then", "and") else
        letters.setdefault(_key_part(token), chr(ord("a") + len(letters)))
        for token in tokens
    )  # fmt: skip
    found = _REPEATS.fullmatch(spelling)
    if found is None:
        return [tokens]
    starts = re.compile(re.escape(found[2])).finditer(spelling, found.end(1))
    rows = [tokens[start.start() : start.end()] for start in starts]
    values = [token for token in rows[0] if token.is_value]
    if len(values) < 2:
        return [tokens]
    # Numbers alone may as well be the columns of one move.
    if all(token.is_value or token.text in ",;." for token in rows[0]):
        is_parted = found[3] and len(values) == len(rows[0])
        is_letters = len(rows) > 2 and all(t.text in tuple("ABCabc") for t in values)
        if not (is_parted or is_letters):
            return [tokens]
    return rows
