"""Finds the list of moves in a text. Moves stand in brackets or in lines; the spellings are the same."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.notation import spellings as tokens
from hanoi_stream.notation.listing import Listing
from hanoi_stream.notation.spellings import Spelled, columns_in, may_be_move, move_at, move_in_cells
from hanoi_stream.wire.codec import Fields, decode, unpack_all
from hanoi_stream.wire.events import read_hello

_PLAIN, _SET_OFF, _BRACKETS, _TABLE = range(4)
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_LONGEST_HEADER = 1000


def read_text(text: str) -> Listing:
    """The answer, which may hold no moves. Raises Unreadable."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    found = [listing for listing in _in_brackets(text, tokens.NAMED_LIST) if listing.moves]
    if not found:
        listings = [*_in_brackets(text, tokens.BARE_LIST), *_Lines().read(text)]
        found = [listing for listing in listings if listing.moves or listing.goal]
        if text.strip() != "moves = []" and (code := tokens.COMPUTED.search(text)):
            found = [listing for listing in found if listing.rank == _TABLE]
            if not found:
                line = text.count("\n", 0, code.start()) + 1
                raise Unreadable(
                    f"`moves` on line {line} is given no moves, and code is never run; "
                    "to judge moves elsewhere in the text, save them alone"
                )
        found = found or listings[:1]
    answer = max(reversed(found), key=lambda listing: listing.rank)
    answer.settle_doubts()
    if rivals := sum(other.rank == answer.rank or answer.rank != _BRACKETS for other in found) - 1:
        answer.notes.insert(0, f"of {rivals + 1} lists, the answer is the one at line {answer.lines[0]}")
    return answer


def read_msgpack(data: bytes) -> Listing:
    """Each event counts as a line. Raises Damaged."""
    listing = Listing(1)
    for line, event in enumerate(unpack_all(data), 1):
        if not _take_object(listing, event, line):
            raise Unreadable(f"event {line} is no move")
    return listing


def _in_brackets(text: str, opening: re.Pattern[str]) -> Iterator[Listing]:
    at = counted = 0
    line = 1

    def line_at(place: int) -> int:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, place), place
        return line

    while found := opening.search(text, at):
        listing, at = Listing(line_at(found.start()), _BRACKETS), found.end()
        while not listing.ended and not tokens.CLOSER.match(text, at := _past(tokens.SPACE, text, at)):
            if move := move_at(text, at):
                listing.add(move[0], line_at(at))
                at = move[1]
            elif tokens.ELLIPSIS.match(text, at):
                listing.end(f"the ellipsis on line {line_at(at)} ends the list")
            elif tokens.BREAK.match(text, at):
                listing.end(f"the list breaks off at line {line_at(at)}, with no closing bracket")
            elif (item := tokens.OBJECT.match(text, at)) and _take_json(listing, item[0], line_at(at)):
                at = item.end()
            elif opening is tokens.BARE_LIST and not listing.moves:
                break
            elif junk := tokens.JUNK.match(text, at):
                if junk["item"] or may_be_move(junk[0]) or not re.search(r"[^\W\d]{3}", junk[0]):
                    listing.doubt(line_at(at), junk[0], likely=bool(junk["item"]))
                at = junk.end()
        is_position = listing.doubts and len(listing.moves) + len(listing.doubts) == 3
        if listing.moves and not (opening is tokens.BARE_LIST and is_position):
            yield listing


def _past(token: re.Pattern[str], text: str, at: int) -> int:
    found = token.match(text, at)
    return found.end() if found else at


def _take_json(listing: Listing, text: str, line: int) -> bool:
    with suppress(Damaged):
        return _take_object(listing, decode(text), line)
    return False


def _take_object(listing: Listing, fields: Fields, line: int) -> bool:
    if fields.get("type") == "hello":
        hello = read_hello(fields)
        listing.start, listing.goal = hello.pegs, hello.goal
    elif move := move_in_cells(list(fields.values()), columns_in(tuple(fields))):
        listing.add(move, line)
    else:
        return fields.get("type") in ("clock", "end")
    return True


class _Table(NamedTuple):
    delimiter: str
    columns: dict[str, int]


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return []


def _header(line: str) -> _Table | None:
    if len(line) > _LONGEST_HEADER or tokens.CODE.search(line):
        return None
    for delimiter in filter(line.__contains__, "\t;,| "):
        cells = _cells(line, delimiter)
        columns = columns_in(tuple(cells))
        # Any prose splits at spaces, so there a header may have but one column that is not known.
        if len(columns) > 1 and (delimiter != " " or len(cells) - 1 <= len(columns) == 3):
            return _Table(delimiter, columns)
    return None


def _moves_in(line: str) -> tuple[list[Spelled], bool]:
    """The moves that make up a line, if they do, and whether an ellipsis follows them."""
    for lead in tokens.LEADS:
        if not (found := lead.match(line)):
            continue
        moves: list[Spelled] = []
        at = end = found.end()
        while (move := move_at(line, at)) and (not moves or move[0].style == moves[0].style):
            moves.append(move[0])
            at = _past(tokens.BETWEEN, line, end := move[1])
        if moves and (at == len(line) or tokens.ELLIPSIS.match(line, at)):
            return moves, at < len(line)
        if moves and tokens.REMARK.match(line, end) and not may_be_move(tokens.ASIDE.sub("", line[at:])):
            return moves, False
    return [], False


class _Lines:
    """A code fence, an `Answer:` line or a table's header starts a new list. Other prose does not."""

    def __init__(self) -> None:
        self._listings = [Listing(1)]
        self._counts: list[tuple[int, int]] = []
        self._table: _Table | None = None
        self._fenced = False
        self._moves_in = lru_cache(maxsize=1024)(_moves_in)

    def read(self, text: str) -> list[Listing]:
        for number, line in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), 1):
            if (words := line[0].strip(" \ufeff")) and not self._take_moves(words, number):
                self._take_other(words, number)
        self._begin(0, _PLAIN)
        return self._listings

    def _take_moves(self, line: str, number: int) -> bool:
        listing = self._listings[-1]
        if listing.ended:
            return False
        if line[0] == "{":
            return _take_json(listing, line, number)
        if self._table and self._table.delimiter in line and line[0] not in "[(":
            cells, columns = _cells(line, self._table.delimiter), self._table.columns
            if move := move_in_cells(cells, columns):
                if not listing.moves and all(columns.get(peg, len(cells)) < len(cells) for peg in "ABC"):
                    listing.start = "/".join(cells[columns[peg]] for peg in "ABC")
                listing.add(move, number)
            return bool(move)
        moves, elided = self._moves_in(line)
        if moves and not listing.moves and (stacks := tokens.pegs_drawn_in(line)):
            listing.start = "/".join(stacks)
        for move in moves:
            listing.add(move, number)
        if elided:
            listing.end(f"the ellipsis on line {number} ends the list")
        return bool(moves)

    def _take_other(self, line: str, number: int) -> None:
        listing = self._listings[-1]
        if tokens.BOUNDARY.match(line):
            closes = self._fenced or "</" in line
            self._fenced ^= line.lstrip()[0] in "`~"
            self._begin(number, _PLAIN if closes else _SET_OFF)
        elif table := _header(line):
            self._begin(number, _TABLE, table)
        elif listing.ended:
            return
        elif tokens.ELLIPSIS.match(line):
            if listing.moves:
                listing.end(f"the ellipsis on line {number} ends the list")
        elif count := tokens.COUNT.match(line):
            self._counts.append((number, int(count[1].replace(",", ""))))
        elif (is_row := self._is_row(line)) or may_be_move(line):
            listing.doubt(number, line, likely=is_row or tokens.starts_like_move(line))

    def _is_row(self, line: str) -> bool:
        if not self._table:
            return line[0] == "{"
        cells, columns = _cells(line, self._table.delimiter), self._table.columns.values()
        return len(cells) > 1 and any(tokens.PEG.search(cells[at]) for at in columns if at < len(cells))

    def _begin(self, number: int, rank: int, table: _Table | None = None) -> None:
        listing = self._listings[-1]
        for line, count in self._counts if listing.moves else ():
            if listing.lines[0] < line < listing.lines[-1]:
                listing.doubt(line, str(count), likely=True)
            elif count != len(listing.moves) and len(listing.notes) < 3:
                listing.notes.append(
                    f"line {line} says {count:,}, but there are {len(listing.moves):,} moves"
                )
        if not (listing.moves or listing.doubts or listing.goal):
            self._listings.pop()
        self._listings.append(Listing(number, rank))
        self._counts, self._table = [], table
