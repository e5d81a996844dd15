"""Moves that stand in lines, or in the rows of a table.

Each code fence and table is a list of its own. The lines around them are one list,
up to an `Answer:`.
"""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from hanoi_stream.notation import tokens
from hanoi_stream.notation.listing import Listing, Rank
from hanoi_stream.notation.spellings import Spelled, columns_in, move_at, move_in_cells

_LONGEST_HEADER = 1000


class _Table(NamedTuple):
    delimiter: str
    columns: dict[str, int]


class Lines:
    def __init__(self) -> None:
        self._listings: list[Listing] = []
        self._outside: Listing | None = None
        self._moves_in = lru_cache(maxsize=1024)(_moves_in)
        self._begin(Rank.PLAIN)

    def read(self, text: str) -> list[Listing]:
        for number, line in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), 1):
            if (words := line[0].strip(" \ufeff")) and not self._take_moves(
                words, number
            ):
                self._take_other(words, number)
        return self._listings

    def _begin(self, rank: Rank, table: _Table | None = None) -> None:
        self._listing, self._table, self._heading = Listing(rank), table, False
        self._listings.append(self._listing)

    def _take_moves(self, line: str, number: int) -> bool:
        listing = self._listing
        if listing.ended:
            return False
        if line[0] == "{":
            return listing.add_json(line, number)
        if self._table and self._table.delimiter in line and line[0] not in "[(":
            return self._take_row(line, number, self._table)
        moves, elided = self._moves_in(line)
        if not moves:
            return False
        if not listing.moves:
            listing.start = tokens.pegs_drawn_in(line)
        announced, self._heading = (
            self._heading,
            line[0] in "#*" and bool(tokens.HEADING.match(line)),
        )
        if announced and not self._heading and moves[0] == listing.moves[-1]:
            listing.note(
                f"line {number} repeats the move in the heading above it, "
                f"which counts once"
            )
            moves = moves[1:]
        for move in moves:
            listing.add(move, number)
        if elided:
            listing.elide(number)
        return True

    def _take_row(self, line: str, number: int, table: _Table) -> bool:
        listing, cells, columns = (
            self._listing,
            _cells(line, table.delimiter),
            table.columns,
        )
        if move := move_in_cells(cells, columns):
            if not listing.moves and all(
                columns.get(peg, len(cells)) < len(cells) for peg in "ABC"
            ):
                listing.start = "/".join(cells[columns[peg]] for peg in "ABC")
            listing.add(move, number)
        return bool(move)

    def _take_other(self, line: str, number: int) -> None:
        listing = self._listing
        if tokens.FENCE.match(line):
            if self._outside:
                self._listing, self._outside, self._table, self._heading = (
                    self._outside,
                    None,
                    None,
                    False,
                )
            else:
                self._outside = listing
                self._begin(Rank.SET_OFF)
        elif tokens.ANSWER.match(line):
            self._begin(Rank.SET_OFF)
        elif line.startswith("</answer>"):
            self._begin(Rank.PLAIN)
        elif table := _header(line):
            self._begin(Rank.TABLE, table)
        elif listing.ended:
            return
        elif tokens.ELLIPSIS.match(line):
            if listing.moves:
                listing.elide(number)
        elif count := tokens.COUNT.match(line):
            listing.doubt(number, count[1], count=int(count[1].replace(",", "")))
        elif (is_row := self._is_row(line)) or tokens.may_be_move(line):
            listing.doubt(number, line, likely=is_row or tokens.is_likely_move(line))

    def _is_row(self, line: str) -> bool:
        if not self._table or tokens.FOOTER.match(line):
            return line[0] == "{"
        cells, columns = (
            _cells(line, self._table.delimiter),
            self._table.columns.values(),
        )
        return len(cells) > 1 and any(
            tokens.PEG.search(cells[at]) for at in columns if at < len(cells)
        )


def _moves_in(line: str) -> tuple[list[Spelled], bool]:
    """The moves that make up a line, if any, and whether an ellipsis follows."""
    for lead in () if line[0] == "[" and tokens.is_position(line) else tokens.LEADS:
        if not (found := lead.match(line)):
            continue
        moves: list[Spelled] = []
        at = end = found.end()
        while (
            at < len(line)
            and (move := move_at(line, at))
            and (not moves or move[0].style == moves[0].style)
        ):
            moves.append(move[0])
            at = tokens.past(tokens.BETWEEN, line, end := move[1])
        if moves and (at == len(line) or tokens.ELLIPSIS.match(line, at)):
            return moves, at < len(line)
        if moves and tokens.REMARK.match(line, end):
            remark = tokens.ASIDE.sub("", line[at:])
            if not (remark and tokens.may_be_move(remark)):
                return moves, False
    return [], False


def _header(line: str) -> _Table | None:
    if len(line) > _LONGEST_HEADER or tokens.CODE.search(line):
        return None
    for delimiter in filter(line.__contains__, "\t;,| "):
        cells = _cells(line, delimiter)
        columns = columns_in(tuple(cells))
        # Any prose splits at spaces, so there a header's every word must be known.
        known = len(columns) + sum(
            bool(tokens.COUNTER.fullmatch(cell)) for cell in cells
        )
        if len(columns) > 1 and (delimiter != " " or known == len(cells)):
            return _Table(delimiter, columns)
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return []
