"""Which of A, B and C does each of a list's names stand for?"""

from hanoi_stream.errors import Unreadable
from hanoi_stream.lists.listing import Listing
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.puzzle.rules import PEGS

_FAMILIAR = {
    "A": "A LEFT",
    "B": "B MIDDLE MID CENTER CENTRE",
    "C": "C RIGHT",
}
_PLACES = {name: peg for peg, names in _FAMILIAR.items() for name in names.split()}
_INITIALS = ("LMR", "LCR", "XYZ", "甲乙丙", "左中右", "\u0410\u0412\u0421")
_ROLES = (
    "SOURCE SRC START ORIGIN FROM",
    "AUXILIARY AUX HELPER SPARE TEMP TMP VIA BUFFER",
    "DESTINATION DEST DST TARGET END GOAL TO",
)


class Undecided(Unreadable):
    """More moves could settle what the pegs' names mean."""


def name_pegs(
    listing: Listing, options: PuzzleOptions, assumed: list[str], *, guess: bool = True
) -> dict[str, str]:
    """The peg for each name. Without `guess`, the list's end is not known yet.

    Raises Unreadable.
    """
    examples: dict[str, tuple[int, str]] = {}
    for move, example in zip(listing.kinds, listing.examples, strict=True):
        for name in filter(None, (move.source, move.target)):
            examples.setdefault(name, example)
    names = list(examples)
    if not names:
        return {}
    pegs = _settled_pegs(names, options, assumed)
    if pegs is None and guess:
        pegs = _guessed_pegs(listing, names, options, assumed)
    if pegs is None:
        raise Unreadable(
            f"its pegs are called {_listed(names)}; give --pegs for A, B and C"
        )
    for name, (line, text) in examples.items():
        if name in pegs:
            continue
        three = _listed([n for n in pegs if n in names or len(pegs) == 3])
        if len(names) > 3:
            raise Unreadable(
                f"line {line} names a fourth peg, {name}, beside {three}: {text}"
            )
        raise Unreadable(
            f"line {line} names the peg {name}, which does not go with {three}: "
            f"{text}; "
            "give --pegs for A, B and C"
        )
    return pegs


def known_pegs(names: list[str], options: PuzzleOptions) -> dict[str, str] | None:
    """The peg for each of these names, if that needs no look at the moves."""
    if any(name.isdecimal() and len(name) > 1 for name in names) and not options.pegs:
        return None
    try:
        pegs = _settled_pegs(names, options, []) or {}
        return {name: pegs[name] for name in names}
    except (Undecided, KeyError):
        return None


def _settled_pegs(
    names: list[str], options: PuzzleOptions, assumed: list[str]
) -> dict[str, str] | None:
    """By the options, or by names that have an order of their own."""
    if options.pegs:
        return options.named_pegs()
    numbers = [int(name) for name in names if name.isdecimal()]
    if numbers:
        ends = (str(options.start).strip(), str(options.goal).strip())
        towers = [int(name[:9]) for name in ends if name.isdecimal()]
        first = _first_number(numbers + towers, options, assumed)
        pegs = {str(first + index): peg for index, peg in enumerate(PEGS)}
        return pegs if len(numbers) == len(names) else pegs | _PLACES
    familiar = [name for name in names if name in _PLACES]
    if len(familiar) == len(names) or len(familiar) > 1:
        return _PLACES
    for family in (*_INITIALS, _ROLES):
        pegs = {
            n: peg
            for peg, words in zip(PEGS, family, strict=True)
            for n in words.split()
        }
        if set(names[:3]) <= pegs.keys():
            in_order = sorted(names[:3], key=pegs.__getitem__)
            assumed.append(
                _describe({name: pegs[name] for name in in_order}, "by their names")
            )
            return pegs
    return None


def _first_number(
    numbers: list[int], options: PuzzleOptions, assumed: list[str]
) -> int:
    if options.first_peg is not None:
        return options.first_peg
    telling = next((number for number in numbers if number not in (1, 2)), None)
    if telling is None:
        raise Undecided(
            "its pegs may be counted from 0 or from 1, since neither peg 0 nor peg 3 "
            "is named; give --first-peg 0 or --first-peg 1"
        )
    first = min(telling, 1)
    assumed.append(
        f"pegs {first}, {first + 1} and {first + 2} are A, B and C, "
        f"since peg {telling} is named"
    )
    return first


def _guessed_pegs(
    listing: Listing, names: list[str], options: PuzzleOptions, assumed: list[str]
) -> dict[str, str] | None:
    names = names[:3]
    if len(names) == 3 and all(len(name) == 1 for name in names):
        codes = sorted(map(ord, names))
        if codes[2] - codes[0] == 2:
            pegs = dict(zip(sorted(names), PEGS, strict=True))
            assumed.append(_describe(pegs, "by the alphabet"))
            return pegs
    kinds = list(listing.kinds)
    first, last = kinds[0].source, kinds[listing.codes[-1]].target
    if not first:
        return None
    start, goal = options.tower_pegs()
    pegs = {first: start}
    if last != first and last in names and goal != start:
        pegs[last] = goal
    left = [peg for peg in reversed(PEGS) if peg not in pegs.values()]
    pegs |= dict(zip([name for name in names if name not in pegs], left, strict=False))
    pegs = dict(sorted(pegs.items(), key=lambda item: item[1]))
    assumed.append(_describe(pegs, "by where the moves begin and end"))
    return pegs


def _describe(pegs: dict[str, str], how: str) -> str:
    names, letters = _listed(list(pegs)), _listed(list(pegs.values()))
    return f"pegs {names} are {letters}, going {how} (--pegs says otherwise)"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
