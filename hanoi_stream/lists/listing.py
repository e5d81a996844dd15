"""One list of moves as it was found in a text, with all that was odd about it.

A listing is given texts, each a line or an item in brackets. It holds the first ones
back until it has enough to learn their layout from, and reads the rest as they come. Of
a move it keeps only a code and a line number, so that memory hardly grows.
"""

import re
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import partial
from itertools import compress, count

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.lists import shown_pegs
from hanoi_stream.lists.doubts import COUNT, Doubt, Doubts
from hanoi_stream.lists.line_layout import Layout, Likeness, outline_length
from hanoi_stream.lists.move_list import LineNumbers, PuzzleOptions
from hanoi_stream.lists.patterns import Pattern, Spelled, split_moves
from hanoi_stream.lists.peg_names import learn_names
from hanoi_stream.lists.records import columns_in, move_in_cells, positions_in
from hanoi_stream.lists.shown_pegs import Stacks
from hanoi_stream.lists.skimmer import Skimmer
from hanoi_stream.lists.tokens import Tokenizer, Tokens
from hanoi_stream.puzzle.position import Position
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.reading import read_hello

SAMPLE = 1000
MAX_MOVES = 100_000_000
MOST_COMPARED = 2**11
"""For how many moves the pegs on a move's own line are compared."""
_MOST_KINDS = 2**16
_MOST_NOTES = 10
_MOST_CACHED = 10_000

_COMMENT = re.compile(r"\s(#(?![0-9])|//|/\*).*")
_HEADING = re.compile(r"#{2,6}\s|\*\*[^*]+\*\*:?$|.*:\**$")

Shown = tuple[Stacks | None, Stacks | None]
"""The pegs before and after a move, where its line has them."""


class Rank(IntEnum):
    """Of several listings, the last of the highest rank is the answer."""

    PLAIN = 0
    SET_OFF = 1
    BRACKETS = 2
    TABLE = 3


class Listing:
    """`kinds` are its distinct moves, and `codes` says which of them each move is.

    `known` has the code of each text that has proved to be one move and nothing else.
    """

    def __init__(self, rank: Rank, options: PuzzleOptions) -> None:
        self.rank = rank
        self.kinds: dict[Spelled, int] = {}
        self.examples: list[tuple[int, str]] = []
        self.codes = array("B")
        self.lines = LineNumbers()
        self.known: dict[str, int] = {}
        self.first_text: tuple[int, str] | None = None
        self.doubts = Doubts()
        self.notes: list[str] = []
        self.ended = False
        self.cut_off = False
        self.has_unknown_words = False
        self.start: Position | None = None
        self.goal: Position | None = None
        self.shown = shown_pegs.ShownPegs()
        self._options = options
        self._tokenizer = Tokenizer(options.pegs or ())
        self._skimmer = Skimmer()
        self._layout: Layout | None = None
        self._held: list[Callable[[], None]] = []
        self._sample: list[tuple[int, str]] = []
        self._first_line = 0
        self._noted: set[object] = set()
        self._last: tuple[Spelled, object, bool] | None = None

    @property
    def has_learned(self) -> bool:
        return self._layout is not None

    # What a listing is given

    def add_text(self, text: str, line: int, *, must_be_move: bool = False) -> None:
        if text in self.known and not (self.ended or self._is_under_heading()):
            self._add_code(self.known[text], line)
            return
        rest, before, after = shown_pegs.take_positions(text)
        rest = _COMMENT.sub("", rest)
        if not self.has_learned:
            self._sample.append((line, rest))
        self._in_order(
            partial(self._read_text, text, line, rest, (before, after), must_be_move)
        )

    def add_record(
        self,
        move: Spelled,
        line: int,
        text: str,
        shown: Shown = (None, None),
    ) -> None:
        """A move whose parts had names, so that there is nothing to learn."""
        self._in_order(partial(self._read_record, move, line, text, shown))

    def add_object(self, fields: Fields, line: int, text: str) -> bool:
        """False if it is neither a move nor one of our other events. Raises Damaged."""
        if fields.get("type") == "hello":
            hello = read_hello(fields)
            self.start, self.goal = hello.pegs, hello.goal
            return True
        move = move_in_cells(list(fields.values()), columns_in(tuple(fields)))
        if move:
            self.add_record(move, line, text, positions_in(fields))
        return bool(move) or fields.get("type") in ("clock", "end")

    def add_json(self, text: str, line: int) -> bool:
        with suppress(Damaged):
            return self.add_object(decode(text), line, text)
        return False

    def add_position(self, stacks: Stacks, line: int) -> None:
        self._in_order(partial(self._add_position, stacks, line))

    def add_doubt(self, text: str, line: int, *, is_torn: bool = False) -> None:
        self._in_order(partial(self._doubt, text, line, Likeness.MUCH, is_torn))

    def add_familiar(self, text: str, first_line: int) -> bool:
        """Take all these lines at once, if each is blank or a move like one before."""
        if self._is_under_heading() or not text.endswith("\n"):
            return False
        codes = self._codes_of(text)
        numbers: Sequence[int] = range(first_line, first_line + len(codes))
        if not codes:
            lines = list(map(str.strip, text.split("\n")))
            numbers = list(compress(count(first_line), lines))
            codes = self._codes_of("\n".join(filter(None, lines)) + "\n")
        if not codes:
            return False
        self.codes.fromlist(codes)
        self.lines.add_all(numbers)
        self._check_size()
        return True

    def end(self, why: str) -> None:
        """Whatever follows is no part of the list, if it has begun."""
        self._in_order(partial(self._end, why))

    def note(self, guess: str) -> None:
        if len(self.notes) < _MOST_NOTES and guess not in self.notes:
            self.notes.append(guess)

    def learn(self) -> None:
        """Work out the layout, and read all that was held back for it."""
        if self.has_learned:
            return
        options = self._options
        texts = [text for _, text in self._sample]
        if not options.pegs:
            self._tokenizer = learn_names(texts) or self._tokenizer
        lines = list(map(self._tokenizer.split, texts))
        skipped = outline_length(lines)
        if skipped:
            self._first_line, _ = self._sample[skipped]
            self.note(f"the outline before line {self._first_line} is skipped")
        rows = [row for line in lines[skipped:] for row in split_moves(line)]
        disks = options.disks
        self._layout = Layout(rows[: 4 * SAMPLE], disks, trusting=bool(options.pegs))
        held, self._held, self._sample = self._held, [], []
        for read in held:
            self._in_order(read)

    def settle_doubts(self, last_line: int) -> None:
        """Raises Unreadable."""
        moves = len(self.codes)
        try:
            for remark in self.doubts.remarks(moves, self.lines, last_line):
                self.note(remark)
        except Unreadable as error:
            if not self._options.pegs:
                raise
            named = ", ".join(self._options.pegs)
            raise Unreadable(f"{error}; its pegs must be called {named}") from None
        if self.doubts.torn_end(moves, last_line):
            self.cut_off = True

    # Reading

    def _in_order(self, read: Callable[[], None]) -> None:
        if not self.has_learned:
            self._held.append(read)
            if len(self._held) >= SAMPLE:
                self.learn()
        elif not self.ended:
            read()

    def _rows(self, text: str) -> list[Tokens]:
        return split_moves(self._tokenizer.split(text))

    def _read_text(
        self,
        text: str,
        line: int,
        rest: str,
        shown: Shown,
        must_be_move: bool,
    ) -> None:
        layout = self._layout
        assert layout
        if line < self._first_line:
            return
        self.first_text = self.first_text or (line, text)
        if not self.codes:
            rest = layout.separate_prompt(rest, self._rows)
        tokens = self._tokenizer.split(rest)
        rows = split_moves(tokens)
        for row in rows:
            pattern = layout.pattern_of(row)
            if pattern is None and not self.codes:
                prompted = layout.after_prompt(row)
                if prompted:
                    self.note(
                        f"line {line} has a prompt before its move: {quote(text)}"
                    )
                    self._read_move(prompted, line, text, shown)
                    continue
            if pattern is None:
                self._read_other(row, line, text, must_be_move or len(rows) > 1)
                if shown[1]:
                    self._add_position(shown[1], line)
                continue
            self._read_move(row, line, text, shown)
            if len(rows) == 1 and len(row.slots) < len(tokens.slots):
                self._note_once(
                    "remark",
                    f"remarks as on line {line} are not checked: {quote(text)}",
                )
            if len(rows) > 1 or layout.echoes or _HEADING.match(text):
                continue
            self._skimmer.learn(text, self.codes[-1])
            if shown == (None, None) and len(self.known) < _MOST_CACHED:
                self.known[text] = self.codes[-1]

    def _read_record(self, move: Spelled, line: int, text: str, shown: Shown) -> None:
        self._add_move(move, line, text, shown)
        self._skimmer.learn(text, self.codes[-1])

    def _codes_of(self, lines: str) -> list[int]:
        """There are none unless every line is familiar."""
        if lines[: lines.index("\n")] in self.known:
            with suppress(KeyError):
                return list(map(self.known.__getitem__, lines[:-1].split("\n")))
        return self._skimmer.skim(lines) if len(self.codes) > MOST_COMPARED else []

    def _is_under_heading(self) -> bool:
        """The next move may only repeat the heading's, so it needs a close look."""
        return self._last is not None and self._last[2]

    def _read_move(
        self,
        row: Tokens,
        line: int,
        text: str,
        shown: Shown,
    ) -> None:
        assert self._layout
        pattern = self._layout.pattern_of(row)
        assert pattern
        move = pattern.read(row)
        is_heading = text[0] in "#*" and bool(_HEADING.match(text))
        last, self._last = self._last, (move, row.shape, is_heading)
        if last and last[0][1:3] == move[1:3]:
            if last[2] and not is_heading:
                self.note(
                    f"line {line} repeats the move in the heading above it, "
                    "which counts once"
                )
                return
            if row.shape in self._layout.echoes and row.shape != last[1]:
                self._note_once(
                    "echo",
                    f"lines like {line} only repeat the move before: {quote(text)}",
                )
                return
        if row.shape not in self._noted:
            self._noted.add(row.shape)
            self._describe(pattern, row, line)
        self._add_move(move, line, text, shown)

    def _describe(self, pattern: Pattern, row: Tokens, line: int) -> None:
        """Say how a pattern is read, where its words do not."""
        if pattern.step is not None and not re.match("[^A-Z]*(S|N[.)]|VN:)", row.kinds):
            self._note_once(
                "step",
                f"the numbers like {row.texts[pattern.step]} on line {line} "
                "count the moves, and are no disks",
            )
        for at in pattern.unchecked:
            self.note(
                f"the {row.texts[at]!r} on line {line}, and its like, are not checked"
            )
        if row.words and not pattern.tells_direction(row):
            self.has_unknown_words = True
            move = pattern.read(row)
            self.note(f"line {line} is a move from {move.source} to {move.target}")

    def _note_once(self, topic: str, guess: str) -> None:
        if topic not in self._noted:
            self._noted.add(topic)
            self.note(guess)

    def _read_other(
        self, row: Tokens, line: int, text: str, must_be_move: bool
    ) -> None:
        assert self._layout
        if not self.codes and self._layout.is_header(row):
            self.has_unknown_words = True
        likeness = self._layout.likeness(row)
        is_torn = self._layout.is_torn(row)
        if must_be_move:
            likeness = Likeness.MUCH
        elif COUNT.fullmatch(text):
            is_torn = is_torn and text.strip() != str(len(self.codes))
        elif likeness is Likeness.SOME and _HEADING.match(text):
            likeness = Likeness.NONE
        if likeness is not Likeness.NONE or (is_torn and self.codes):
            self._doubt(text, line, likeness, is_torn)

    def _add_move(
        self,
        move: Spelled,
        line: int,
        text: str,
        shown: Shown,
    ) -> None:
        before, after = shown
        if (before or after) and len(self.codes) >= MOST_COMPARED:
            before = after = None
            self._note_once(
                "pegs", f"the pegs shown are not compared after move {MOST_COMPARED:,}"
            )
        if before:
            if not self.codes and self.start is None:
                self.start = before
            self._add_position(before, line)
        if move not in self.kinds:
            self._add_kind(move, line, text)
        self._add_code(self.kinds[move], line)
        if after:
            self._add_position(after, line)

    def _add_code(self, code: int, line: int) -> None:
        self.codes.append(code)
        self.lines.add(line)
        self._check_size()

    def _add_kind(self, move: Spelled, line: int, text: str) -> None:
        if len(self.kinds) == _MOST_KINDS:
            raise Unreadable(
                f"line {line} is one of too many different moves: {quote(text)}"
            )
        if len(self.kinds) == 2**8:
            self.codes = array("H", self.codes)
        self.kinds[move] = len(self.kinds)
        self.examples.append((line, quote(text)))

    def _add_position(self, stacks: Stacks, line: int) -> None:
        self.shown.add(stacks, len(self.codes), line)

    def _doubt(self, text: str, line: int, likeness: Likeness, is_torn: bool) -> None:
        self.doubts.add(Doubt(line, quote(text), len(self.codes), likeness, is_torn))

    def _end(self, why: str) -> None:
        if self.codes:
            self.ended = True
            self.notes.append(why)

    def _check_size(self) -> None:
        if len(self.codes) > MAX_MOVES:
            raise Unreadable(f"it has more than the limit of {MAX_MOVES:,} moves")


def quote(text: str) -> str:
    return repr(text.strip()[:60])
