"""From moves as they were written to moves of a puzzle.

Each guess rests on which names and numbers occur, and how often. None asks whether the
moves are legal.
"""

from array import array
from collections import Counter
from itertools import accumulate

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.lists.listing import Listing, quote
from hanoi_stream.lists.move_list import MoveList, PuzzleOptions
from hanoi_stream.lists.patterns import Spelled
from hanoi_stream.lists.pegs import name_pegs
from hanoi_stream.lists.shown_pegs import move_between
from hanoi_stream.puzzle.judge import Claim
from hanoi_stream.puzzle.position import Puzzle, count_disks, tower_peg
from hanoi_stream.puzzle.rules import MAX_DISKS, Pegs


class NoMoves(Unreadable):
    """Nothing in the text is a move, or not yet."""


def interpret(
    listing: Listing, options: PuzzleOptions, *, whole: bool = True
) -> MoveList:
    """If the list is not `whole` yet, nothing is guessed from its end.

    Raises Unreadable, or BadRequest if the options are impossible.
    """
    if not listing.codes and listing.shown.states.first and not listing.goal:
        return _from_positions(listing, options, *listing.shown.states.first)
    assumed = list(listing.notes)
    pegs = name_pegs(listing, options, assumed, guess=whole)
    options = options.with_letters(pegs or options.named_pegs())
    if not listing.codes and not _may_be_empty(listing, options):
        hint = f" ({listing.notes[0]})" if listing.notes else ""
        if listing.first_text and not hint:
            line, text = listing.first_text
            hint = f" (line {line} is {quote(text)})"
        raise NoMoves(f"it holds no moves{hint}; write one a line, such as A->C")
    kinds = [
        move._replace(source=pegs.get(move.source, ""), target=pegs[move.target])
        for move in listing.kinds
    ]
    puzzle = _puzzle_of(listing, kinds, options, assumed)
    _check_direction(listing, kinds, puzzle)
    claims = _with_disks(kinds, puzzle, assumed)
    return MoveList(
        puzzle,
        claims,
        listing.codes,
        listing.lines,
        assumed,
        listing.cut_off,
        listing.shown.fingerprints,
    )


def _may_be_empty(listing: Listing, options: PuzzleOptions) -> bool:
    if listing.goal:
        return True
    return options.knows_disks and options.puzzle().start == options.puzzle().goal


def _puzzle_of(
    listing: Listing, kinds: list[Spelled], options: PuzzleOptions, assumed: list[str]
) -> Puzzle:
    if listing.start and not options.names_puzzle:
        return _stated_puzzle(listing, assumed)
    if options.knows_disks:
        return options.puzzle()
    named = {move.disk for move in kinds if move.disk is not None}
    if named:
        disks = max(named) + (0 in named or kinds[0].from_largest)
        why = "going by the largest that is named"
    else:
        disks, why = _count_unnamed_disks(listing, kinds, options.tower_pegs()[0])
    if not 1 <= disks <= MAX_DISKS:
        raise Unreadable(
            f"it moves {disks} disks, and a puzzle has 1 to {MAX_DISKS}; give --disks"
        )
    puzzle = options.puzzle(disks)
    assumed.append(f"{puzzle}, {why} (--disks, --start and --goal say otherwise)")
    return puzzle


def _stated_puzzle(listing: Listing, assumed: list[str]) -> Puzzle:
    try:
        puzzle = PuzzleOptions(None, listing.start, listing.goal).puzzle()
    except BadRequest as error:
        line, text = listing.examples[0]
        raise Unreadable(
            f"the pegs on line {line} are impossible ({error}): {text}"
        ) from None
    if not listing.goal:
        why = "going by the pegs before the first move (--goal says otherwise)"
        assumed.append(f"{puzzle}, {why}")
    return puzzle


def _count_unnamed_disks(
    listing: Listing, kinds: list[Spelled], start: str
) -> tuple[int, str]:
    """How far down the tower is ever taken, unless the list's length says more."""
    moves = len(listing.codes)
    lifts = [(move.source == start) - (move.target == start) for move in kinds]
    lifted = max(accumulate(map(lifts.__getitem__, listing.codes), initial=0))
    # Disk N cannot move before move 2^(N-1), which bounds the harm of a typo.
    disks = min(max(lifted, 1), moves.bit_length())
    is_a_solves_length = moves == 2 ** moves.bit_length() - 1
    if is_a_solves_length and disks < moves.bit_length():
        gains = Counter[str]()
        for code, count in Counter(listing.codes).items():
            gains[kinds[code].source] -= count
            gains[kinds[code].target] += count
        if max(gains.values()) < disks:  # what was lifted is not all on one peg
            return moves.bit_length(), f"going by its {moves:,} moves"
    return disks, "going by how many are lifted"


def _check_direction(listing: Listing, kinds: list[Spelled], puzzle: Puzzle) -> None:
    """Refuse what may as well be read the other way round."""
    if not kinds:
        return
    line, text = listing.examples[0]
    names = {move.target for move in listing.kinds}
    if not kinds[0].source and names <= {"LEFT", "RIGHT"}:
        raise Unreadable(
            f"line {line} may name a direction or a peg: {text}; "
            "write the pegs that each move goes from and to"
        )
    if listing.has_unknown_words and kinds[0].target == tower_peg(puzzle.start):
        raise Unreadable(
            f"line {line} may name the target before the source: {text}; "
            "write its moves with an arrow, such as A->C"
        )


def _with_disks(
    kinds: list[Spelled], puzzle: Puzzle, assumed: list[str]
) -> list[Claim]:
    named = {move.disk for move in kinds if move.disk is not None}
    numbers: dict[int | None, int | None] = {None: None}
    if kinds and kinds[0].from_largest:
        numbers |= {disk: puzzle.disks - disk for disk in named}
        assumed.append("disk [0] is the largest")
    elif 0 in named and puzzle.disks not in named:
        numbers |= {disk: disk + 1 for disk in named}
        assumed.append(
            "disks are counted from 0, since disk 0 is named; "
            "here the smallest is called 1"
        )
    elif named:
        numbers |= {disk: disk for disk in named}
        assumed.append("disk 1 is the smallest")
    return [(numbers[move.disk], move.source, move.target) for move in kinds]


def _from_positions(
    listing: Listing, options: PuzzleOptions, first_line: int, first: Pegs
) -> MoveList:
    """The first position is the start, or else the one after the first move."""
    if not options.names_puzzle and tower_peg(first):
        options = options._replace(start=first)
    puzzle, states = options.puzzle(count_disks(first)), listing.shown.states
    moves = MoveList(puzzle, list(states.kinds), states.codes, states.lines)
    jump = states.jump
    if first != puzzle.start:
        opening = move_between(puzzle.start, first)
        if opening is None:
            jump = first_line
        else:
            moves.codes = array("H", [len(moves.kinds)]) + states.codes
            moves.kinds.append(opening)
            moves.lines = states.lines.after(first_line)
    if jump:
        raise Unreadable(
            f"it holds no moves, and the pegs on line {jump} are not one move "
            "from those before; write one move a line, such as A->C"
        )
    if not moves.codes:
        raise NoMoves("it holds no moves; write one a line, such as A->C")
    moves.assumed = [*listing.notes, f"{puzzle}, with the moves read from the pegs"]
    return moves
