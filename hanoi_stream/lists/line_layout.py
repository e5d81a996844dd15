"""Which of a list's lines are moves, and which of the others must not be skipped?

`patterns` reads the lines of one shape. A list may have several: a second print
statement, an echo of each move, a title, a prompt before the first move, and drawings.
A line that is no move is skipped only if it does not look like one.
"""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import pairwise

from hanoi_stream.lists.patterns import (
    LONGEST_MOVE,
    Pattern,
    Spelled,
    group_by_shape,
    infer,
)
from hanoi_stream.lists.tokens import Tokens

_LONGEST_PROMPT = 500  # characters

_ONE_DISK = re.compile(r"D#?(N:?)?[FT]|V:?D|VPN[PG]N")
_TWO_PEGS = re.compile(r"[NP]G?[TR].{0,2}[NP]|^[\[(]N,.*")
_HINT = re.compile(r"F.{1,6}T|^[^A-Z]*(N[^A-Z]+)?V(?![^A-Z]*N[^A-Z]*$)")
_ARROW = re.compile(r"[NP][TR]$|^[TR][NP]$|^[WNP][TR][WNP]$")
_FEW_VALUES = re.compile(r"(?!P:|N[:.)]$)([^A-Z]{0,9}[NPTR]){1,4}[^A-Z]*")
_BARE_PAIR = re.compile(r"[^A-Z]*(N[.):][^A-Z]*)?P[-,;|]?P[^A-Z]*")
_LABELLED_STACK = re.compile(r"W?G?[PN]G?[:=|]([^A-Z]|N)*")
_TITLE_WORDS = {"solve", "solving", "task", "problem", "solution", "puzzle"}
_PROMPT_WORDS = {"enter", "input", "type", "many", "please"}


class Likeness(Enum):
    """How much a line that cannot be read looks like a move."""

    NONE = auto()
    SOME = auto()
    MUCH = auto()


class Layout:
    """What a list's first `rows` say about it.

    `main` is a row of its commonest move.
    """

    def __init__(
        self, rows: Sequence[Tokens], disks: int | None, trusting: bool
    ) -> None:
        self._disks = disks
        groups = group_by_shape(rows)
        found = {shape: infer(group, disks) for shape, group in groups.items()}
        candidates = {s: groups[s] for s, pattern in found.items() if pattern}
        total = sum(map(len, candidates.values()))
        plausible = [
            group
            for shape, group in candidates.items()
            if _is_plausible(group, found[shape], total, trusting)
        ]
        self.main: Tokens | None = None
        self._patterns: dict[object, Pattern | None] = dict.fromkeys(groups)
        self._has_drawings = False
        self._half_moves: set[object] = set()
        self._first_words: set[str] = set()
        self.echoes: set[object] = set()
        if not plausible:
            return

        def weight(group: list[Tokens]) -> tuple[bool, bool, int]:
            pattern = found[group[0].shape]
            assert pattern
            is_worded = pattern.cued or bool(group[0].words)
            return pattern.source is not None, is_worded and len(group) > 1, len(group)

        largest = max(plausible, key=weight)
        self.main = largest[0]
        self._patterns[self.main.shape] = found[self.main.shape]
        for group in plausible:
            shape = group[0].shape
            if self._fits_main(group[0], found[shape]):
                self._patterns[shape] = found[shape]
        moves = [row for row in rows if self._patterns[row.shape]]
        wordless = [r for r in rows if not self._patterns[r.shape] and _is_drawing(r)]
        self._has_drawings = len(wordless) >= len(moves) > 1 and weight(largest)[1]
        self.echoes = self._find_echoes(moves)
        self._half_moves = self._find_half_moves(moves)
        self._patterns |= dict.fromkeys(self._half_moves)
        self._first_words = {row.texts[0] for row in largest}
        if self.main.kinds.startswith("P"):
            self._first_words = {row.texts[at] for row in largest for at in row.slots}

    def pattern_of(self, row: Tokens) -> Pattern | None:
        if row.shape in self._patterns:
            return self._patterns[row.shape]
        pattern = infer([row], self._disks)
        if not row.words and self._fits_main(row, pattern):
            return pattern
        return None

    def separate_prompt(self, line: str, split: Callable[[str], list[Tokens]]) -> str:
        """Put a colon between a prompt and a move that ran together: "disksA->C"."""
        if self.main is None or len(line) > _LONGEST_PROMPT:
            return line
        for word in filter(str.isalpha, sorted(self._first_words)):
            for found in re.finditer(rf"(?<=..[^\W\d_]){word}", line):
                prompt, rest = line[: found.start()], line[found.start() :]
                if split(rest)[0].shape == self.main.shape:
                    return f"{prompt}: {rest}"
        return line

    def is_header(self, row: Tokens) -> bool:
        """Whether it has an unknown word for each column of the moves."""
        if self.main is None or re.search("[FTRVW]", self.main.kinds):
            return False
        return not row.slots and len(row.words) == len(self.main.slots)

    def after_prompt(self, row: Tokens) -> Tokens | None:
        """The move that follows a prompt on the same line, as with piped input."""
        if len(row.kinds) > LONGEST_MOVE:
            return None
        for cut in range(1, len(row.kinds) - 1):
            prompt, rest = row.cut(0, cut), row.cut(cut)
            ends_like_one = prompt.kinds[-1] in ":?>T\uff1a\uff1f"
            is_like_main = self.main is not None and rest.shape == self.main.shape
            if is_like_main or (ends_like_one and self.pattern_of(rest)):
                return None if _is_title(prompt, ends_like_one) else rest
        return None

    def likeness(self, row: Tokens) -> Likeness:
        kinds = row.kinds
        if row.shape in self._half_moves:
            return Likeness.MUCH
        if self._has_drawings and _is_drawing(row):
            return Likeness.NONE
        two_pegs = _TWO_PEGS.search(kinds)
        if _ONE_DISK.search(kinds) or (two_pegs and "M" not in kinds):
            return Likeness.MUCH
        words = self.main.words if self.main else ()
        shared = len(set(words) & set(row.words))
        if words and shared > len(set(words)) / 2 and len(row.slots) > 1:
            return Likeness.MUCH
        if words and ((shared and row.slots) or kinds.count("P") == 2):
            return Likeness.SOME
        if _FEW_VALUES.fullmatch(kinds):
            return Likeness.MUCH if len(row.slots) > 1 else Likeness.SOME
        if two_pegs or _HINT.search(kinds) or _ARROW.search(kinds):
            return Likeness.SOME
        return Likeness.NONE

    def is_torn(self, row: Tokens) -> bool:
        """Whether it is the start of a move. Its last token may be cut short too."""
        if self.main is None or not row.kinds:
            return False
        whole = len(row.kinds) - 1
        starts_alike = row.cut(0, whole).shape == self.main.cut(0, whole).shape
        return (
            starts_alike and whole < len(self.main.kinds) and bool(row.slots or whole)
        )

    def _fits_main(self, row: Tokens, pattern: Pattern | None) -> bool:
        """Bare numbers, or a target alone, mean something only if all moves are so."""
        if pattern is None:
            return False
        is_clear = pattern.source is not None and (
            pattern.cued or bool(row.words) or bool(_BARE_PAIR.fullmatch(row.kinds))
        )
        if self.main is None:
            return is_clear
        main = self._patterns[self.main.shape]
        assert main
        if main.from_largest != pattern.from_largest:
            return False
        if main.source is None:
            return pattern.source is None or pattern.disk is not None
        return is_clear or _values(row) == _values(self.main)

    def _find_echoes(self, moves: list[Tokens]) -> set[object]:
        """The shapes that nearly always repeat the move on the line before."""
        repeats: dict[object, int] = dict.fromkeys(self._patterns, 0)
        for before, row in pairwise(moves):
            if before.shape != row.shape and self._route(before) == self._route(row):
                repeats[row.shape] += 1
        groups = group_by_shape(moves)
        return {s for s in groups if repeats[s] >= max(2, 0.7 * len(groups[s]))}

    def _find_half_moves(self, moves: list[Tokens]) -> set[object]:
        """Where one line lifts a disk and the next drops it, neither is a move."""
        halves = []
        for lift, drop in zip(moves[::2], moves[1::2], strict=False):
            up, down = self._read(lift), self._read(drop)
            has_one_peg_each = not (up.source or down.source)
            is_one_move = up.disk == down.disk and up.target != down.target
            if lift.shape != drop.shape and has_one_peg_each and is_one_move:
                halves += [lift.shape, drop.shape]
        return set(halves) if len(halves) > len(moves) / 2 else set()

    def _route(self, row: Tokens) -> tuple[str, str]:
        move = self._read(row)
        return move.source, move.target

    def _read(self, row: Tokens) -> Spelled:
        pattern = self._patterns[row.shape]
        assert pattern
        return pattern.read(row)


def outline_length(lines: Sequence[Tokens]) -> int:
    """How many lines come before a numbered list, if they only outline it.

    An outline moves many disks, then the largest, then many again. Its middle line
    reads as a move, but the list will make that move once more.
    """
    routes = [at for at, line in enumerate(lines) if _TWO_PEGS.search(line.kinds)]
    first = max((at for at in routes if _is_numbered_one(lines[at])), default=0)
    # Each line before the list moves many disks (M), or one (1).
    sizes = ["M" if "M" in lines[at].kinds else "1" for at in routes if at < first]
    return first if re.fullmatch("M+1M+", "".join(sizes)) else 0


def _is_numbered_one(line: Tokens) -> bool:
    number = re.match("[^A-Z]*[SV]?(N)[.):]", line.kinds)
    return number is not None and line.texts[number.start(1)] == "1"


def _is_plausible(
    group: list[Tokens], pattern: Pattern | None, total: int, trusting: bool
) -> bool:
    """Unknown words are taken for a move's only if they recur."""
    assert pattern
    first = group[0]
    if pattern.source is None and not (pattern.cued or len(group) > 2):
        return False
    if not first.words:
        return True
    if first.kinds[pattern.target] == "N":
        places = [at for at in (pattern.source, pattern.target) if at is not None]
        pegs = {row.texts[at] for row in group for at in places}
        if len(pegs) < 2 or not pegs <= set("01234"):
            return False
    return len(group) >= max(1 if trusting else 2, total / 8)


def _values(row: Tokens) -> str:
    """The kinds from its first value to its last."""
    return row.kinds[row.slots[0] : row.slots[-1] + 1]


def _is_drawing(row: Tokens) -> bool:
    is_stack = _LABELLED_STACK.fullmatch(row.kinds)
    return bool(is_stack) or not re.search("[FTRVDW]", row.kinds)


def _is_title(prompt: Tokens, ends_like_a_prompt: bool) -> bool:
    """As in "Tower of Hanoi, 3 disks: A -> C", which names the task and no move."""
    if _PROMPT_WORDS.intersection(prompt.words) or "?" in prompt.kinds:
        return False
    says_task = prompt.has({"hanoi", "goal"})
    if says_task or "NM" in prompt.kinds or _TITLE_WORDS.intersection(prompt.words):
        return "solution" not in prompt.words or not ends_like_a_prompt
    return prompt.kinds.endswith("F")
