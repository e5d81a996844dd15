"""Moves that stand in lines, or in the rows of a table.

Each code fence and table is a list of its own. The lines around them are one list, up
to an `Answer:`.
"""

import re

from hanoi_stream.errors import Unreadable
from hanoi_stream.lists import shown_pegs
from hanoi_stream.lists.brackets import DOTS, ELLIPSIS
from hanoi_stream.lists.listing import Listing, Rank
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.lists.patterns import Spelled
from hanoi_stream.lists.records import Table, move_in_cells, printed_fields, table_under
from hanoi_stream.lists.shown_pegs import is_position, lone_stack

MAX_OTHER_LINES = 1_000_000
_LONGEST_PIECE = 2**17
_SHORTEST_PIECE = 2**9

_FENCE = re.compile(r"[`~]{3,}[\w\s]{0,20}")
_ANSWER = re.compile(r"(?i)(?!</a)[\W_]*+(final[\s*_]*)?answer[\W_]*+$|</think>")
_COMMENT = re.compile(r"#(?![#0-9])|//")
_BRACED_VALUES = re.compile(r"""\{[\w'" ]+(,[\w'" ]+){1,2}\},?""")
_FOOTER = re.compile(r"(?i)\W*+(total|sum|count)")
_TRAILING_DOTS = re.compile(rf"(?<=[\w\])])[\s,;]*{DOTS}\W*$")


class Lines:
    """Is fed a text in pieces that end with a line, and makes `listings` of it.

    With `as_one`, all its moves go into one listing, whatever stands between them.
    """

    def __init__(self, options: PuzzleOptions, *, as_one: bool = False) -> None:
        self._as_one = as_one
        self.listings: list[Listing] = []
        self.last_filled = 0
        self._options = options
        self._count = 0
        self._outside: Listing | None = None
        self._stacks: list[tuple[list[int], bool, str, int]] = []
        self._header_words: dict[str, int] = {}  # with the line of each
        self._begin(Rank.PLAIN)

    def feed(self, text: str) -> None:
        """Raises Unreadable."""
        if len(text) < _LONGEST_PIECE and self._take_familiar(text):
            return
        # Halving leaves few familiar lines to be read in full beside an odd one.
        middle = text.find("\n", len(text) // 2, -1) + 1
        if middle and len(text) > _SHORTEST_PIECE:
            self.feed(text[:middle])
            self.feed(text[middle:])
            return
        for line in text.removesuffix("\n").split("\n"):
            self._count += 1
            if line.strip(" \t\ufeff"):
                self.last_filled = self._count
                self._take(line.strip(" \ufeff"))
        last_move = max(self._listing.lines.last, self._listing.shown.states.lines.last)
        if self._listing.has_learned and self._count > last_move + MAX_OTHER_LINES:
            raise Unreadable(f"it has no move in {MAX_OTHER_LINES:,} lines on end")

    def finish(self) -> None:
        self._release_stacks(0)
        for listing in self.listings:
            listing.learn()
            for move in listing.kinds:
                self._check_headers(move)

    def _check_headers(self, move: Spelled) -> None:
        for name in (move.source, move.target):
            if name in self._header_words:
                raise Unreadable(
                    f"line {self._header_words[name]} may be a header or a move, since "
                    f"a peg is called {name}; if it is a move, give --pegs for A, B "
                    "and C, and if not, call its columns from and to"
                )

    def _begin(self, rank: Rank, table: Table | None = None) -> None:
        self._table = table
        if not (self._as_one and self.listings):
            self._listing = Listing(rank, self._options)
            self.listings.append(self._listing)

    def _take_familiar(self, text: str) -> bool:
        """A long list has few distinct moves, so most pieces are only looked up."""
        listing = self._listing
        if listing.ended or self._stacks:
            return False
        if not listing.add_familiar(text, self._count + 1):
            return False
        self.last_filled = listing.lines.last
        trailing_space = text[len(text.rstrip()) :]
        blank_lines = trailing_space.count("\n") - 1
        self._count = self.last_filled + blank_lines
        return True

    def _take(self, line: str) -> None:
        stack = lone_stack(line) if line.endswith(("]", "],")) else None
        if stack:
            self._take_stack(*stack, line)
            return
        self._release_stacks(0)
        if line.startswith("{") and self._listing.add_json(line, self._count):
            return
        is_comment = line.startswith(("# ", "//"))
        if self._table and not is_comment and self._take_row(line, self._table):
            return
        if not self._take_structure(line):
            self._take_text(line, self._count)

    def _take_structure(self, line: str) -> bool:
        """Lines that begin or end a list."""
        table = table_under(line, self._options.pegs)
        if _FENCE.fullmatch(line.strip()):
            if self._outside:
                self._listing, self._outside, self._table = self._outside, None, None
            else:
                self._outside = self._listing
                self._begin(Rank.SET_OFF)
        elif _ANSWER.match(line):
            self._begin(Rank.SET_OFF)
        elif line.startswith("</answer>"):
            self._begin(Rank.PLAIN)
        elif table:
            for word in table.bare_route:
                self._header_words.setdefault(word, self._count)
            self._begin(Rank.TABLE, table)
        elif ELLIPSIS.match(line):
            self._listing.end(f"the ellipsis on line {self._count} ends the list")
        else:
            return False
        return True

    def _take_text(self, line: str, number: int) -> None:
        listing = self._listing
        if line.startswith("{") and not shown_pegs.is_only_position(line):
            if _BRACED_VALUES.fullmatch(line):
                listing.add_text(line, number, must_be_move=True)
            elif not listing.add_object(printed_fields(line), number, line):
                listing.add_doubt(line, number, is_torn=not line.endswith("}"))
        elif not _COMMENT.match(line):
            dots = _TRAILING_DOTS.search(line[-40:])
            if dots and "," in dots[0]:
                listing.add_text(line.removesuffix(dots[0]), number)
                listing.end(f"the ellipsis on line {number} ends the list")
            else:
                listing.add_text(line, number)

    def _take_row(self, line: str, table: Table) -> bool:
        if _FOOTER.match(line):
            return True
        if table.delimiter not in line or line[0] in "[(":
            return False
        cells = table.cells(line)
        move = move_in_cells(cells, table.columns)
        may_be_header = move and len(move.target) > 1
        is_header = may_be_header and table_under(line, self._options.pegs)
        if move and not (is_header or table.holds_two_rows(cells)):
            shown = table.position(cells, "before"), table.position(cells, "after")
            self._check_headers(move)
            self._listing.add_record(move, self._count, line, shown)
            return True
        if table.has_a_value(cells) and not ELLIPSIS.match(line):
            filled = [at for at, cell in enumerate(cells) if cell.strip()]
            is_torn = filled[-1] < max(table.columns.values())
            self._listing.add_doubt(line, self._count, is_torn=is_torn)
            return True
        return False

    def _take_stack(self, stack: list[int], is_certain: bool, line: str) -> None:
        """Three lines of one stack each may be a position, so such lines are held."""
        self._stacks.append((stack, is_certain, line, self._count))
        stacks = [held for held, *_ in self._stacks]
        disks = [disk for held in stacks for disk in held]
        if is_position(stacks):
            self._listing.add_position(stacks, self._count)
            self._stacks.clear()
        elif stack not in (sorted(stack), sorted(stack, reverse=True)):
            self._release_stacks(0)
        elif len(self._stacks) == 3 or len(set(disks)) < len(disks):
            self._release_stacks(len(self._stacks) - 1)

    def _release_stacks(self, keep: int) -> None:
        while len(self._stacks) > keep:
            _, is_certain, line, number = self._stacks.pop(0)
            if not is_certain:
                self._take_text(line, number)
