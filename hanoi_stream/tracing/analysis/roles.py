"""Which parameter counts the disks, and which are the source, the target and the spare?

Names do not tell, since they come in any language. The outermost call shows which
parameters can be which, and that leaves a few readings. Each reading makes some lines
of the program wrong: calls whose arguments do not follow from their parent's, prints
that are not their call's move, or an outermost call that asks for another puzzle. The
reading with the fewest wrong lines is taken. If two are level, the roles are not told.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.lists.peg_names import settled_pegs
from hanoi_stream.puzzle.position import Puzzle, tower_peg
from hanoi_stream.puzzle.rules import MAX_DISKS, spare
from hanoi_stream.tracing.analysis.recursion import FIRST, Child, Recursion
from hanoi_stream.tracing.analysis.transcript import Label, Place


class PrintedMove(NamedTuple):
    """The pegs are named as in the output. A move may lack its source."""

    place: Place
    source: str
    target: str


class Roles(NamedTuple):
    """The places of the parameters: the tower's `height`, and the three pegs.

    A program that computes its spare peg has no `via`. `pegs` has the peg for each
    argument's text, and `names` for each printed name. The height is one short
    if the program `counts_from_zero`.
    """

    height: int
    source: int
    target: int
    via: int | None
    pegs: dict[str, str]
    names: dict[str, str]
    counts_from_zero: bool
    has_middle_calls: bool

    def disks(self, label: Label) -> int | None:
        text = label.texts[self.height]
        if not re.fullmatch(r"-?[0-9]{1,9}", text):
            return None
        return int(text) + self.counts_from_zero

    def route(self, label: Label) -> tuple[str | None, str | None]:
        texts = label.texts
        return self.pegs.get(texts[self.source]), self.pegs.get(texts[self.target])

    def with_task(self, label: Label, disks: int, source: str, target: str) -> Label:
        """The call as it would be to move so many disks between those pegs."""
        text_of = {peg: text for text, peg in self.pegs.items()}
        texts = list(label.texts)
        texts[self.height] = str(disks - self.counts_from_zero)
        texts[self.source], texts[self.target] = text_of[source], text_of[target]
        if self.via is not None:
            texts[self.via] = text_of[spare(source, target)]
        return label._replace(texts=tuple(texts))

    def expected(self, label: Label, parent: Label, child: Child) -> Label:
        """A recursive call as it should be, which is `label` if it is right."""
        disks, (source, target) = self.disks(parent), self.route(parent)
        if disks is None or source is None or target is None or source == target:
            return label  # nothing follows from a parent that makes no sense
        if self.has_middle_calls and child.earlier_siblings == 1:
            return self.with_task(label, 1, source, target)
        via = spare(source, target)
        right = [
            self.with_task(
                label, disks - 1, *((source, via) if half == FIRST else (via, target))
            )
            for half in child.halves
        ]
        return label if label in right else right[0]

    def expected_outermost(self, label: Label, options: PuzzleOptions) -> Label:
        """Raises BadRequest unless the puzzle is to move a tower."""
        puzzle = options.with_letters(self.names).puzzle(self.disks(label))
        return self.with_task(label, puzzle.disks, *_tower_ends(puzzle))


def learn_roles(
    outermost: Label,
    recursion: Recursion,
    moves: list[PrintedMove],
    options: PuzzleOptions,
) -> Roles | None:
    """From the first few `moves`, and the recursive calls behind them."""
    scored = []
    for roles in _readings(outermost, recursion, moves, options):
        with suppress(BadRequest):
            is_other_task = roles.expected_outermost(outermost, options) != outermost
            faults = len(_wrong_lines(roles, recursion, moves)) + is_other_task
            scored.append(((faults, is_other_task), roles))
    best = min((score for score, _ in scored), default=None)
    winners = [roles for score, roles in scored if score == best]
    return winners[0] if len(winners) == 1 else None


def _readings(
    outermost: Label,
    recursion: Recursion,
    moves: list[PrintedMove],
    options: PuzzleOptions,
) -> Iterator[Roles]:
    labels = [outermost, *map(recursion.transcript.label, recursion.children)]
    columns = [
        set(texts) for texts in zip(*(each.texts for each in labels), strict=True)
    ]
    printed = sorted({name for move in moves for name in move[1:] if name})
    few_valued = [at for at, texts in enumerate(columns) if len(texts) <= 3]
    has_middle_calls = recursion.has_middle_calls()
    for count in _counts(outermost, recursion):
        from_zero = _counts_from_zero(count, recursion, moves[0].place, options)
        others = [at for at in few_valued if at != count]
        choices = _peg_parameters(outermost, columns, others, 3)
        if recursion.children and not choices:
            choices = _peg_parameters(outermost, columns, others, 2)
        for (source, target, *via), texts in choices:
            ends = outermost.texts[source], outermost.texts[target]
            meaning = _meaning(texts, ends, printed, options)
            if meaning:
                places = count, source, target, next(iter(via), None)
                yield Roles(*places, *meaning, from_zero, has_middle_calls)


def _counts(outermost: Label, recursion: Recursion) -> Iterator[int]:
    """Numbers of disks, which at least one recursive call lowers by one."""
    label = recursion.transcript.label
    for at, text in enumerate(outermost.texts):
        if not (text.isascii() and text.isdecimal() and 1 <= int(text) <= MAX_DISKS):
            continue
        steps = {
            (label(child.parent).texts[at], label(call).texts[at])
            for call, child in recursion.children.items()
        }
        lowered = {(str(disks), str(disks - 1)) for disks in range(1, int(text) + 1)}
        if not steps or steps & lowered:
            yield at


def _counts_from_zero(
    count: int, recursion: Recursion, place: Place, options: PuzzleOptions
) -> bool:
    """A call for 0 that prints may as well have a wrong base case.

    So --disks, or a call around the recursion, must name one disk more than it does.
    """
    if not recursion.prints_at_zero(count):
        return False
    transcript = recursion.transcript
    outermost = recursion.open_at(place)[0]
    one_more = int(transcript.label(outermost).texts[count]) + 1
    if options.disks is not None:
        return options.disks == one_more
    around = transcript.outwards(transcript.caller(outermost))
    return any(str(one_more) in transcript.label(call).texts for call, _ in around)


def _peg_parameters(
    outermost: Label, columns: list[set[str]], candidates: list[int], size: int
) -> list[tuple[tuple[int, ...], list[str]]]:
    """Parameters that differ at first, and hold three values between them."""
    choices = []
    for chosen in permutations(candidates, size):
        texts = sorted({text for at in chosen for text in columns[at]})
        if len(texts) == 3 and len({outermost.texts[at] for at in chosen}) == size:
            choices.append((chosen, texts))
    return choices


def _meaning(
    texts: list[str], ends: tuple[str, str], printed: list[str], options: PuzzleOptions
) -> tuple[dict[str, str], dict[str, str]] | None:
    """The peg for each text and each printed name, unless the texts are no pegs."""
    words = [
        re.findall(r"[^\W_]+", text.upper()) or [text.strip("'\"")] for text in texts
    ]
    # As in "Peg A" or Peg.A, where only one word differs.
    shared = set.intersection(*map(set, words))
    names = ["".join(word for word in each if word not in shared) for each in words]
    prints_them = set(printed) <= set(names)
    pegs = _known_pegs(names, options)
    if pegs is None and prints_them and len(set(names)) == 3:
        # Strange names mean what the outermost call does with them.
        start, goal = _tower_pegs(options)
        if start == goal:
            return None
        peg_of = dict(zip(ends, (start, goal), strict=True))
        pegs = {
            name: peg_of.get(text, spare(start, goal))
            for name, text in zip(names, texts, strict=True)
        }
    if pegs is None or len(set(pegs.values())) < 3:
        return None
    printed_pegs = pegs if prints_them else _known_pegs(printed, options)
    if printed_pegs is None:
        return None
    return dict(zip(texts, map(pegs.__getitem__, names), strict=True)), printed_pegs


def _known_pegs(names: list[str], options: PuzzleOptions) -> dict[str, str] | None:
    """The peg for each of these names, if that needs no look at the moves."""
    try:
        pegs = settled_pegs(names, options, []) or {}
        return {name: pegs[name] for name in names}
    except (Unreadable, KeyError):
        return None


def _tower_pegs(options: PuzzleOptions) -> tuple[str, str]:
    try:
        puzzle = options.puzzle(default_disks=1)
    except BadRequest:
        return "A", "C"
    return tower_peg(puzzle.start) or "A", tower_peg(puzzle.goal) or "C"


def _wrong_lines(
    roles: Roles, recursion: Recursion, moves: list[PrintedMove]
) -> set[tuple[str, int]]:
    transcript = recursion.transcript
    wrong: set[tuple[str, int]] = set()
    if not recursion.children:
        return wrong  # a loop makes other moves than its call's own
    for call, child in recursion.children.items():
        label = transcript.label(call)
        if roles.expected(label, transcript.label(child.parent), child) != label:
            wrong.add(("call", recursion.line_of(call)))
    for move in moves:
        place = recursion.innermost(move.place)
        if place:
            call, line = place
            source, target = roles.route(transcript.label(call))
            made = roles.names.get(move.source, source), roles.names.get(move.target)
            if made != (source, target):
                wrong.add(("print", line))
    return wrong


def _tower_ends(puzzle: Puzzle) -> tuple[str, str]:
    start, goal = tower_peg(puzzle.start), tower_peg(puzzle.goal)
    if start is None or goal is None or start == goal:
        raise BadRequest("the puzzle is not to move a tower")
    return start, goal
