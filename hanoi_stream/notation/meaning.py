"""From moves as they were written to moves of a puzzle.

Each guess rests on which numbers occur, never on whether the moves then come out right.
"""

from itertools import accumulate

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.notation.listing import Listing
from hanoi_stream.notation.move_list import MoveList, PuzzleOptions
from hanoi_stream.notation.spellings import Spelled
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS

_PLACES = {"LEFT": "A", "MIDDLE": "B", "CENTER": "B", "CENTRE": "B", "RIGHT": "C"}


def interpret(listing: Listing, given: PuzzleOptions) -> MoveList:
    """Raises Unreadable, or BadRequest if what was given is impossible."""
    if not (
        listing.moves
        or listing.goal
        or (given.knows_disks and _needs_no_moves(given.puzzle()))
    ):
        hint = f" ({listing.notes[0]})" if listing.notes else ""
        raise Unreadable(f"it holds no moves{hint}; write one a line, such as A->C")
    if _counts_steps(listing, given):
        listing.moves = [
            Spelled("words", None, move.source, move.target) for move in listing.moves
        ]
        listing.note(
            "the numbers count the moves and are no disks, since they run 1, 2, "
            "3 and on"
        )
    assumed = list(listing.notes)
    kinds = list(dict.fromkeys(listing.moves))
    _check_one_style(listing, kinds)
    pegs = _pegs(listing, kinds, given.first_peg, assumed)
    named = {move.disk for move in kinds if move.disk is not None}
    indexed = bool(kinds) and kinds[0].style == "indexed"
    from_zero = indexed or 0 in named

    if listing.start and not given.names_puzzle:
        puzzle = _stated_puzzle(listing, assumed)
    elif given.knows_disks:
        puzzle = given.puzzle()
    else:
        if named:
            disks, why = max(named) + from_zero, "going by the largest that is named"
        else:
            start = next(peg for peg, stack in given.puzzle(1).start.items() if stack)
            disks, why = (
                _disks_lifted(listing, pegs, start),
                "going by how many are lifted",
            )
        if not 1 <= disks <= MAX_DISKS:
            raise Unreadable(
                f"it moves {disks} disks, and a puzzle has 1 to {MAX_DISKS}; "
                f"give --disks"
            )
        puzzle = given.puzzle(disks)
        assumed.append(f"{puzzle}, {why} (--disks, --start and --goal say otherwise)")

    numbers = {disk: disk for disk in named}
    if indexed:
        numbers = {disk: puzzle.disks - disk for disk in named}
        assumed.append("disk [0] is the largest")
    elif from_zero and puzzle.disks not in named:
        numbers = {disk: disk + 1 for disk in named}
        assumed.append(
            "disks are counted from 0, since disk 0 is named; "
            "here the smallest is called 1"
        )
    elif named:
        assumed.append("disk 1 is the smallest")
    attempts = {
        move: (
            None if move.disk is None else numbers[move.disk],
            pegs[move.source],
            pegs[move.target],
        )
        for move in kinds
    }
    return MoveList(
        puzzle, list(map(attempts.__getitem__, listing.moves)), listing.lines, assumed
    )


def _needs_no_moves(puzzle: Puzzle) -> bool:
    return puzzle.start == puzzle.goal


def _counts_steps(listing: Listing, given: PuzzleOptions) -> bool:
    """Whether numbers that nothing calls disks count up from 1, past the number of
    disks.
    """
    return len(listing.moves) > (
        given.puzzle().disks if given.knows_disks else 3
    ) > 1 and all(
        move.disk == step and move.style in ("numbered", "row", "indexed")
        for step, move in enumerate(listing.moves, 1)
    )


def _check_one_style(listing: Listing, kinds: list[Spelled]) -> None:
    """Bare numbers mean something only while every move has as many."""
    for move in kinds:
        if move.style != kinds[0].style and {move.style, kinds[0].style} & {
            "triple",
            "row",
            "indexed",
        }:
            raise Unreadable(
                f"line {listing.line_of(move)} has a move that is written unlike the "
                f"first, "
                f"on line {listing.lines[0]}; write all moves alike"
            )


def _pegs(
    listing: Listing, kinds: list[Spelled], first: int | None, assumed: list[str]
) -> dict[str, str]:
    """The peg that each name stands for."""
    names: dict[str, Spelled] = {}
    for move in kinds:
        names.setdefault(move.source, move)
        names.setdefault(move.target, move)
    numbers = [int(name) for name in names if name.isdecimal()]
    if numbers and first is None:
        telling = next((number for number in numbers if number not in (1, 2)), None)
        if telling is None:
            raise Unreadable(
                "its pegs may be counted from 0 or from 1, "
                "since neither peg 0 nor peg 3 is named; "
                "give --first-peg 0 or --first-peg 1"
            )
        first = min(telling, 1)
        assumed.append(
            f"pegs {first}, {first + 1} and {first + 2} are A, B and C, "
            f"since peg {telling} is named"
        )
    known = {peg: peg for peg in PEGS} | _PLACES
    pegs = {}
    for name, move in names.items():
        index = int(name) - (first or 0) if name.isdecimal() else -1
        if not (peg := PEGS[index] if 0 <= index < len(PEGS) else known.get(name)):
            three = (
                "A, B and C"
                if first is None or not name.isdecimal()
                else f"{first} to {first + 2}"
            )
            raise Unreadable(
                f"line {listing.line_of(move)} names a fourth peg, {name}; "
                f"there are three pegs, {three}"
            )
        pegs[name] = peg
    return pegs


def _stated_puzzle(listing: Listing, assumed: list[str]) -> Puzzle:
    try:
        puzzle = PuzzleOptions(None, listing.start, listing.goal).puzzle()
    except BadRequest as error:
        raise Unreadable(
            f"the pegs on line {listing.lines[0]} are impossible: {error}"
        ) from None
    if not listing.goal:
        assumed.append(
            f"{puzzle}, going by the pegs before the first move (--goal says otherwise)"
        )
    return puzzle


def _disks_lifted(listing: Listing, pegs: dict[str, str], start: str) -> int:
    """How far down the tower is ever taken.

    Disk N cannot move before move 2^(N-1), which bounds a typo.
    """
    changes = (
        (pegs[move.source] == start) - (pegs[move.target] == start)
        for move in listing.moves
    )
    return min(
        max(accumulate(changes, initial=0)) or 1, len(listing.moves).bit_length()
    )
