"""Moves whose parts have names: a table's rows, and objects."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from hanoi_stream.lists.patterns import Spelled, peg_name
from hanoi_stream.lists.shown_pegs import Stacks, numbers_in
from hanoi_stream.lists.tokens import Tokenizer
from hanoi_stream.puzzle.rules import PEGS
from hanoi_stream.wire.codec import Fields

_NAMES = {
    "disk": ("disk", "disc", "ring"),
    "source": ("from", "source", "src", "origin", "start"),
    "target": ("to", "target", "destination", "dest", "dst", "end"),
    **{
        f"{when} {peg}": (when + peg.lower(),)
        for when in ("before", "after")
        for peg in PEGS
    },
}
_PADDING = re.compile(r"(?i)[\W_]|peg|rod|tower|pole|moved|number|(id|no)\b")
_COUNTER = re.compile(r"(?i)step|move|n|no\.?|#")
_CODE = re.compile(r"[\[(][^\[\](),]*,")
_FIELD = re.compile(r""" ?[:'"]?(\w+)['"]?(?: ?(?::|=>?) ?| )[:'"]?([\w ]+)['"]? ?""")
_ONE_WORD = re.compile(r"[^\W\d_]\w{0,30}")
_LONGEST_HEADER = 1000
_AFTER_KEYS = ("after", "towers", "pegs", "state")

_split = Tokenizer().split


class Table(NamedTuple):
    """A header such as "src,dst" is also a move, if the pegs are called so.

    Its `bare_route` is then those two words.
    """

    delimiter: str
    columns: dict[str, int]
    width: int
    bare_route: frozenset[str]

    def cells(self, line: str) -> list[str]:
        cells = _cells(line, self.delimiter)
        return cells[1:] if self._begins_with_index(cells) else cells

    def _begins_with_index(self, cells: list[str]) -> bool:
        """pandas and R number their rows in a column that has no header."""
        if len(cells) != self.width + 1 or not cells[0].isdecimal():
            return False
        ends_in_value = self.delimiter == " " or _split(cells[-1]).slots
        return bool(ends_in_value and move_in_cells(cells[1:], self.columns))

    def holds_two_rows(self, cells: list[str]) -> bool:
        """Whether the cells past the header's have as many values as a move."""
        values = [cell for cell in cells[self.width :] if _split(cell).slots]
        return len(values) >= 2

    def position(self, cells: list[str], when: str) -> Stacks | None:
        places = [self.columns.get(f"{when} {peg}", len(cells)) for peg in PEGS]
        if max(places) >= len(cells):
            return None
        return [numbers_in(cells[at]) for at in places]

    def has_a_value(self, cells: list[str]) -> bool:
        """Whether a row that is no move has something in a move's columns."""
        filled = (cells[at] for at in self.columns.values() if at < len(cells))
        return len(cells) > 1 and any(_split(cell).slots for cell in filled)


def table_under(header: str, pegs: Sequence[str] | None) -> Table | None:
    """None if the line is no header, or is a move between two of the `pegs`."""
    if len(header) > _LONGEST_HEADER or _CODE.search(header):
        return None
    for delimiter in "\t;,| ":
        if delimiter not in header:
            continue
        cells = _cells(header, delimiter)
        columns = columns_in(tuple(cells))
        # Any prose splits at spaces, so there a header's every word must be known.
        known = len(columns) + sum(bool(_COUNTER.fullmatch(cell)) for cell in cells)
        if len(columns) > 1 and (delimiter != " " or known == len(cells)):
            route = _bare_route(cells)
            has_number = any(cell.strip().isdecimal() for cell in cells)
            is_named = route <= set(map(peg_name, pegs or ()))
            if route and (has_number or is_named):
                return None
            return Table(delimiter, columns, len(cells), route)
    return None


def _bare_route(cells: list[str]) -> frozenset[str]:
    """The cells' words, if they are only two."""
    words = [cell.strip() for cell in cells if re.search(r"[^\W\d]", cell)]
    return frozenset(map(peg_name, words) if len(words) == 2 else ())


@lru_cache(maxsize=64)
def columns_in(names: tuple[object, ...]) -> dict[str, int]:
    """Where a move's parts stand, given the names of columns or an object's keys."""
    bare = [_PADDING.sub("", str(name)[:40]).lower() for name in names]
    columns = {}
    for part, known in _NAMES.items():
        found = [bare.index(name) for name in known if name in bare]
        if found:
            columns[part] = found[0]
    return columns


def move_in_cells(cells: Sequence[object], columns: dict[str, int]) -> Spelled | None:
    texts = []
    for part in ("disk", "source", "target"):
        at = columns.get(part, len(cells))
        value = cells[at] if at < len(cells) else None
        if not isinstance(value, str | int | float | None):
            return None
        texts.append("" if value is None else str(value))
    disk, source, target = texts
    if not (source or (disk and "source" not in columns)):
        return None
    return _move_of(disk, source, target)


def printed_fields(line: str) -> Fields:
    """The fields of a flat object that is no JSON: {'from': 'A'} or {:from A}."""
    inside = re.fullmatch(r"\{(.{1,300})\},?", line)
    items = inside[1].split(",") if inside else []
    fields = {found[1]: found[2] for found in map(_FIELD.fullmatch, items) if found}
    if len(fields) < len(items):
        return {}
    fields.pop("type", None)  # our own events are read only as JSON
    return fields


def positions_in(fields: Fields) -> tuple[Stacks | None, Stacks | None]:
    """The pegs before and after an object's move."""
    after = next((fields[key] for key in _AFTER_KEYS if key in fields), None)
    return _stacks(fields.get("before")), _stacks(after)


@lru_cache(maxsize=1024)
def _move_of(disk: str, source: str, target: str) -> Spelled | None:
    number = _value(disk, "[DP]?#?(N)")
    pegs = [_peg_in(source), _peg_in(target)]
    if (disk.strip() and not number) or (source and not pegs[0]) or not pegs[1]:
        return None
    return Spelled(int(number) if number else None, pegs[0], pegs[1])


def _peg_in(cell: str) -> str:
    """Its column says that it is a peg, so any one word will do."""
    name = _value(cell, "G*#?([NPW])G?")
    if not name and _ONE_WORD.fullmatch(cell.strip()):
        return peg_name(cell.strip())
    return name


def _value(cell: str, kinds: str) -> str:
    """The cell's one value, or "" if its tokens are not of those kinds."""
    tokens = _split(cell[:100])
    found = re.fullmatch(kinds, tokens.kinds)
    return peg_name(tokens.texts[found.start(1)]) if found else ""


def _stacks(value: object) -> Stacks | None:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list) or set(map(type, value)) != {list}:
        return None
    if any(set(map(type, stack)) - {int} for stack in value):
        return None
    return value


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return []
