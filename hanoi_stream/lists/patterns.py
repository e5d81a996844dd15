"""Which tokens of a line are the source, the target and the disk?

A program prints its moves with one or two statements, so its lines share a shape, and
only the values in them vary. Put the lines of a shape under each other, and each value
is a column. The two columns that hold three values between them are the pegs. One that
counts up is the step. One more column of numbers is the disk.

Words such as "from" and "disk" settle what a short list leaves open. Nothing here asks
whether the moves are legal, so no reading is chosen for coming out right.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from hanoi_stream.lists.peg_names import count_equal
from hanoi_stream.lists.tokens import ODD_NUMBER, Tokens

LONGEST_MOVE = 200
"""In tokens. It keeps the work on one endless line in proportion to its length."""

_ROUTE = re.compile(r"[NP]G?[TR]G*#?[NP]G?")
_REMARK = re.compile(r"[^A-Z\])]")
_ASIDE = re.compile(r"\((?!D#?N\))[^()]*\)")
_DISK_OR_PEG = re.compile(r"[^A-Z]*(D[#:=]?N|P)[^A-Z]*")
_ENDS_IN_PEG_CUE = re.compile("[FTG][#=:]?$")  # "from", "to:" or "peg #"
_VIA = ("using", "via", "with")
_FROM_ELSEWHERE = {"von", "de", "desde", "da", "van", "från", "fra", "из", "от", "从"}
_SOURCE_WORDS = {"source", "src"}
_TARGET_WORDS = {"destination", "dest", "dst", "target"}
_NO_DISK = {"depth", "level", "time", "player", "line", "cost", "call"}


class Spelled(NamedTuple):
    """A move as it was written. `source` is "" if only the target is named.

    In `[0] A->C`, the disks are counted `from_largest`.
    """

    disk: int | None
    source: str
    target: str
    from_largest: bool = False


class Pattern(NamedTuple):
    """The places of a move's parts among a line's tokens, and of what is not checked.

    A pattern is `cued` if a word or an arrow in it speaks of moving.
    """

    source: int | None
    target: int
    disk: int | None
    step: int | None
    unchecked: tuple[int, ...]
    cued: bool
    from_largest: bool

    def read(self, row: Tokens) -> Spelled:
        disk = None if self.disk is None else _number(row.texts[self.disk])
        source = "" if self.source is None else peg_name(row.texts[self.source])
        return Spelled(
            disk, source, peg_name(row.texts[self.target]), self.from_largest
        )

    def tells_direction(self, row: Tokens) -> bool:
        """Whether a known word or an arrow marks one peg as the source."""
        if self.source is None:
            return True
        first, second = sorted((self.source, self.target))
        is_between = re.search("[TR]", row.kinds[first:second])
        return bool(is_between or re.search("F[^NP]*$", row.kinds[: self.source]))


def peg_name(text: str) -> str:
    return text.upper().removesuffix(".0")


def split_moves(line: Tokens) -> list[Tokens]:
    """A line's moves, if it has several, and each without the remarks around it."""
    for aside in reversed(list(islice(_ASIDE.finditer(line.kinds), LONGEST_MOVE))):
        rest = line.without(*aside.span())
        if _ROUTE.search(rest.kinds) and not _ROUTE.search(aside[0]):
            line = rest
    return [_without_remark(part) for part in _split_repeats(line)]


def _split_repeats(line: Tokens) -> list[Tokens]:
    slots = line.slots
    gaps = [line.kinds[a + 1 : b] for a, b in pairwise(slots)]
    for size in (2, 3, 4):
        if len(slots) % size or len(slots) < 2 * size:
            continue
        if gaps[size - 1] in ("]T", "]R"):
            continue  # the arrow in 1[2] --> 3[2] is within a move
        firsts = range(0, len(slots), size)
        bodies = {line.kinds[slots[at] : slots[at + size - 1] + 1] for at in firsts}
        # Evenly spaced values could be cut anywhere.
        if len(bodies) == 1 and gaps[size - 1] not in gaps[: size - 1]:
            ends = [slots[at + size - 1] + 1 for at in firsts]
            return [line.cut(start, end) for start, end in pairwise([0, *ends])]
    return [line]


def _without_remark(line: Tokens) -> Tokens:
    route = _ROUTE.search(line.kinds)
    end = len(line.kinds)
    if route and route.end() < end:
        rest = line.cut(route.end())
        is_remark = _REMARK.match(rest.kinds) or rest.texts[0].lower() in _VIA
        says_more = _ROUTE.search(rest.kinds) or _DISK_OR_PEG.fullmatch(rest.kinds)
        if is_remark and not says_more:
            end = route.end()
    # What closes the move before it is no part of this one, nor is its own full stop.
    start = len(line.kinds) - len(line.kinds.lstrip(",;.])"))
    return line.cut(start, len(line.kinds[:end].rstrip(",;.])")))


def infer(rows: Sequence[Tokens], disks: int | None) -> Pattern | None:
    """The pattern of lines that have one shape, or None if they are no moves."""
    first = rows[0]
    kinds = first.kinds
    if len(kinds) > LONGEST_MOVE or "D" + ODD_NUMBER in kinds:
        return None
    columns = {at: [row.texts[at] for row in rows] for at in first.slots}
    numbers = [at for at in columns if kinds[at] == "N"]
    named_disks = [at for at in numbers if _is_named_disk(first, at)]
    # "Hanoi" makes a title of one line, but in a log it may stand on every line.
    is_log = named_disks and len(rows) > 2 and first.has({"hanoi"})
    most_title_words = 1 if is_log else 0
    if len(named_disks) > 1 or kinds.count("M") > most_title_words:
        return None
    names = [
        at for at in columns if kinds[at] == "P" and not _is_disk_letter(first, at)
    ]
    free = [at for at in numbers if at not in named_disks]

    step = None
    has_spare_number = len(names) >= 2 or len(free) + len(names) > 2
    if free and (has_spare_number or named_disks):
        step = next(
            (at for at in free if _is_step(first, at, columns[at], disks)), None
        )
    free = [at for at in free if at != step]

    names = _without_article(names, columns, len(free))
    pegs = names or _peg_numbers(first, free, columns, bool(named_disks))
    free = [at for at in free if at not in pegs]
    if not named_disks:
        named_disks = [at for at in free if _may_be_disk(first, at, columns[at])]
    disk = named_disks[0] if len(named_disks) == 1 else None
    if len(pegs) not in (1, 2) or (len(pegs) == 1 and disk is None):
        return None
    if len(pegs) == 1 and re.search("FG*#?$", kinds[: pegs[0]]):
        return None  # a source alone
    if len(pegs) == 1 and "DNN" in kinds:
        return None  # "move-disk 1 3" may as well name two pegs

    source, target = (None, pegs[0]) if len(pegs) == 1 else pegs
    if source is not None and _names_target_first(first, source, target):
        source, target = target, source
    unchecked = [at for at in free if at != disk]
    if step is not None and _falls(columns[step]):
        unchecked.append(step)
        step = None
    unchecked += [at for at, kind in enumerate(kinds) if kind == "X"]
    cued = bool(re.search("[FTRV]", kinds))
    from_largest = disk == 1 and kinds.startswith("[N]") and kinds.count("N") == 1
    return Pattern(source, target, disk, step, tuple(unchecked), cued, from_largest)


def _number(text: str) -> int:
    return int(text.partition(".")[0])


def _is_disk_letter(row: Tokens, at: int) -> bool:
    """The d of `d1`."""
    return row.texts[at].lower() == "d" and row.kinds[at + 1 : at + 2] == "N"


def _is_named_disk(row: Tokens, at: int) -> bool:
    before = row.kinds[:at]
    if before.endswith(("DF", "DT")) or not before:
        return False
    return bool(re.search("D[#=]?$", before)) or _is_disk_letter(row, at - 1)


def _is_step(row: Tokens, at: int, column: list[str], disks: int | None) -> bool:
    before, after = row.kinds[:at], row.kinds[at + 1 : at + 2]
    if _ENDS_IN_PEG_CUE.search(before):
        return False
    comes_first = not re.search("[NP]", before)
    values = list(map(_number, column))
    if re.search("S[#.:=]?$", before):
        return True
    if comes_first and after in (".", ")"):
        return not _jumps_like_disks(values)  # some languages write "1." for "first"
    if after == ":" and before.endswith("V"):
        return not _jumps_like_disks(values)
    rises = sum(b > a for a, b in pairwise(values))
    is_labelled = after in (":", "|", "-", "\u2013", "\u2014") or before.endswith("#")
    is_extra = is_labelled or re.search("^NPT|[VD]", row.kinds[at:])
    if comes_first and is_extra and rises == len(values) - 1:
        return True
    if values == list(range(1, len(values) + 1)) and len(values) > (disks or 3) > 1:
        return True
    # Every second move is the smallest disk's, so no column of disks is so varied.
    return (
        len(values) >= 5 and max(rises + 1, len(set(values))) > 0.8 * len(values) - 0.1
    )


def _falls(column: list[str]) -> bool:
    return any(b < a for a, b in pairwise(map(_number, column)))


def _jumps_like_disks(values: list[int]) -> bool:
    """As in 1, 2, 1, 3, 1. A count goes up by one, or begins again."""
    jumps = any(b not in (1, a, a + 1) for a, b in pairwise(values))
    return jumps and len(values) >= 5 and values.count(1) >= 0.4 * len(values)


def _without_article(
    names: list[int], columns: dict[int, list[str]], numbers: int
) -> list[int]:
    """In many languages, "a" is a word."""
    pegs = [at for at in names if set(columns[at]) != {"a"}]
    in_capitals = any(columns[at][0].isupper() for at in pegs)
    if len(pegs) >= 2 or in_capitals or (not pegs and numbers >= 2):
        return pegs
    return names if len(names) <= 2 else [names[0], names[-1]]


def _peg_numbers(
    row: Tokens, free: list[int], columns: dict[int, list[str]], has_disk: bool
) -> list[int]:
    cued = [at for at in free if _ENDS_IN_PEG_CUE.search(row.kinds[:at])]
    if len(cued) == 2 and "F" in row.kinds:
        return cued
    if len(free) == 1 and has_disk:
        return free
    if re.search(r"N\[N\][TR]N", row.kinds):
        # In 1[2] --> 3[2], the pegs stand outside the brackets.
        free = [at for at in free if row.kinds[at - 1 : at] != "["]

    def is_implausible(pair: tuple[int, int]) -> bool:
        one, other = (columns[at] for at in pair)
        same = count_equal((one, other))
        return len({*one, *other}) > 3 or (same > 1 and same > len(one) / 4)

    # Disk, source, target is the usual order, so the last two come first.
    pairs = list(combinations(free, 2))[::-1]
    plausible = [pair for pair in pairs if not is_implausible(pair)]
    if len(free) > 3 and len(plausible) != 1:
        return []
    if len(free) == 2 and not plausible and _alternates_like_disks(columns[free[0]]):
        disk, peg = free
        # In "Move 1 to 3", the peg is the target. In "1 3", it may be the source.
        is_target = "T" in row.kinds[disk:peg]
        return [peg] if is_target else []
    if len(free) == 3 and len(columns[free[0]]) < 4:
        return list(pairs[0])  # so few lines cannot speak against the usual order
    return list(next(iter(plausible + pairs), ()))


def _alternates_like_disks(column: list[str]) -> bool:
    """Whether every second value is the smallest, as in 1, 2, 1, 3, 1, 2.

    This tells disks from pegs, which `_jumps_like_disks` cannot: pegs jump too.
    One break is allowed, since the list may have dropped or doubled a move.
    """
    values = list(map(_number, column))
    smallest = min(values)
    is_smallest = [value == smallest for value in values]
    breaks = sum(a == b for a, b in pairwise(is_smallest))
    return len(values) >= 6 and is_smallest[0] and breaks <= 1


def _may_be_disk(row: Tokens, at: int, column: list[str]) -> bool:
    following = row.kinds[at + 1 : at + 2]
    if following == "D" and set(column) == {"1"}:
        return False  # move 1 disk
    if _NO_DISK.intersection(row.cut(max(0, at - 2), at).words):
        return False
    if len(column) < 3 or set(row.kinds) <= set("N,;[]()"):
        return True
    has_label = bool(re.search("W[^A-Z]?$", row.kinds[:at]))
    if len(set(column)) > 1:
        return not (has_label and _looks_like_depths(column))
    return column[0] == "1" and not has_label and following != "W"


def _looks_like_depths(column: list[str]) -> bool:
    """As in 2, 1, 2, 0, 2, 1, 2. Unlike a disk, a larger depth comes more often."""
    counts = Counter(map(_number, column))
    upwards = [counts[value] for value in sorted(counts)]
    return len(upwards) > 2 and all(a < b for a, b in pairwise(upwards))


def _names_target_first(row: Tokens, first: int, second: int) -> bool:
    def follows_from(start: int, at: int) -> bool:
        before = row.cut(start, at)
        return "F" in before.kinds or bool(_FROM_ELSEWHERE.intersection(before.words))

    if "R" in row.kinds[first:second]:
        return True
    if "T" in row.kinds[first:second]:
        return False
    if row.cut(0, first).has(_TARGET_WORDS):
        between = row.cut(first + 1, second)
        return between.has(_SOURCE_WORDS) or follows_from(first, second)
    return follows_from(first, second) and not follows_from(0, first)


def group_by_shape(rows: Iterable[Tokens]) -> dict[object, list[Tokens]]:
    groups: dict[object, list[Tokens]] = defaultdict(list)
    for row in rows:
        groups[row.shape].append(row)
    return groups
