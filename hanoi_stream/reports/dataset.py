"""Many answers in one file, a row each: JSON lines, or CSV."""

import csv
import json
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, TextIO

from hanoi_stream.errors import BadRequest, Damaged, short_repr
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.lists.pieces import MAX_LINE
from hanoi_stream.puzzle.rules import MAX_DISKS
from hanoi_stream.reports.report import Findings, Report, examine_text
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.values import parse_int


class FieldNames(NamedTuple):
    """The names of a dataset's fields."""

    text: str
    disks: str | None = None
    start: str | None = None
    goal: str | None = None


def examine_rows(
    name: str, text: TextIO, columns: FieldNames, options: PuzzleOptions
) -> Iterator[tuple[Findings, Fields]]:
    """Yield each row's findings and its other fields. A bad row is `unreadable`.

    Raises BadRequest if the dataset lacks a column.
    """
    for row in _rows(text, columns):
        if isinstance(row, Damaged):
            yield Findings(Report(name, error=str(row))), {}
            continue
        others = {key: value for key, value in row.items() if key != columns.text}
        try:
            answer = _answer(row, columns.text)
            yield examine_text(name, answer, _options(row, columns, options)), others
        except BadRequest as error:
            yield Findings(Report(name, error=str(error))), others


def _rows(text: TextIO, columns: FieldNames) -> Iterator[Fields | Damaged]:
    filled = (line for line in text if line.strip("\ufeff \t\n"))
    first = next(filled, "").removeprefix("\ufeff")
    if not first.lstrip().startswith("{"):
        yield from _csv_rows(first, text, columns)
        return
    for line in chain([first], filled):
        try:
            yield decode(line)
        except Damaged:
            yield Damaged(f"this row is no JSON object: {short_repr(line.strip())}")


def _csv_rows(header: str, rest: TextIO, columns: FieldNames) -> Iterator[Fields]:
    csv.field_size_limit(MAX_LINE)
    delimiter = max(",;\t", key=header.count)
    rows = csv.DictReader(chain([header], rest), delimiter=delimiter, restkey="more")
    rows.fieldnames = [name.strip() for name in rows.fieldnames or ()]
    for column in filter(None, columns):
        if column not in rows.fieldnames:
            raise BadRequest(
                f"the dataset has no column {short_repr(column)}; "
                f"its first line names {short_repr(rows.fieldnames)}"
            )
    yield from (row for row in rows if any(map(_is_filled, row.values())))


def _is_filled(cell: object) -> bool:
    return bool(cell and str(cell).strip())


def _value(row: Fields, column: str) -> object:
    if row.get(column) is None:
        raise BadRequest(f"this row has no {short_repr(column)}")
    return row[column]


def _answer(row: Fields, column: str) -> str:
    value = _value(row, column)
    return value if isinstance(value, str) else f"moves = {json.dumps(value)}"


def _options(row: Fields, columns: FieldNames, options: PuzzleOptions) -> PuzzleOptions:
    def cell(column: str) -> str:
        """A spreadsheet may have made 3 into 3.0."""
        value = _value(row, column)
        text = value if isinstance(value, str) else json.dumps(value)
        return text.strip().removesuffix(".0")

    if columns.disks:
        disks = parse_int(columns.disks, cell(columns.disks), 1, MAX_DISKS)
        options = options._replace(disks=disks)
    if columns.start:
        options = options._replace(start=cell(columns.start))
    if columns.goal:
        options = options._replace(goal=cell(columns.goal))
    return options
