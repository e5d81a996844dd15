"""From moves as they were written to moves of a puzzle."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.lists.listing import BadLine, Listing, Spelled
from hanoi_stream.lists.move_list import MoveList
from hanoi_stream.lists.options import Ambiguous, PuzzleOptions
from hanoi_stream.lists.peg_names import described, name_pegs
from hanoi_stream.lists.records import Table
from hanoi_stream.puzzle.judge import Judge
from hanoi_stream.puzzle.position import Puzzle, count_disks, tower_peg
from hanoi_stream.puzzle.rules import MAX_DISKS, PEGS, spare

_INDEXED = "[{disk}] {from}->{to}"
"""Our own format in which disk 0 is the largest."""
_SMALLEST_IS_1 = ("{disk}:{from}->{to}",)
"""The formats of online judges that say how disks are numbered."""


class Outcome(NamedTuple):
    """How a list's first block of moves fares. The greater of two is the better."""

    solves: bool
    legal_moves: int

    @classmethod
    def of(cls, moves: MoveList, *, is_final: bool = True) -> "Outcome":
        """A list that goes on past that block `solves` if all is legal so far."""
        judge = Judge(moves.puzzle.start, goal=moves.puzzle.goal)
        judge.play_all(next(moves.blocks(), []))
        goes_on = not is_final or judge.step < len(moves.codes)
        is_at_goal = judge.pegs == moves.puzzle.goal
        return cls(not judge.foul and (goes_on or is_at_goal), judge.step)


def interpret(
    listing: Listing, options: PuzzleOptions, *, is_final: bool = True
) -> MoveList:
    """Raises Unreadable, or BadRequest if the options are impossible."""
    assumed = list(listing.notes)
    pegs, may_swap = name_pegs(listing, options, assumed, is_final=is_final)
    options = options.with_letters(pegs or options.named_pegs())
    kinds = [
        Spelled(move.disk, pegs.get(move.source, ""), pegs[move.target])
        for move in listing.kinds
    ]
    ways = list(_ways(listing, kinds, options))
    moves = max(ways, key=lambda way: Outcome.of(way, is_final=is_final))
    if may_swap and _evident_goal(moves) == "B":
        swapped = {
            name: {"B": "C", "C": "B"}.get(peg, peg) for name, peg in pegs.items()
        }
        kinds = [
            Spelled(move.disk, swapped.get(move.source, ""), swapped[move.target])
            for move in listing.kinds
        ]
        moves, pegs = max(_ways(listing, kinds, options), key=Outcome.of), swapped
    if may_swap:
        assumed.append(described(pegs, "where the moves begin and end"))
    _refuse_doubts(listing, moves, options, is_final)
    if not options.names_puzzle and not listing.goal and listing.codes:
        moves = _with_evident_goal(moves)
    moves.assumed = assumed + moves.assumed
    moves.is_puzzle_named = options.knows_disks
    moves.names = {peg: name for name, peg in pegs.items() if name in _names(listing)}
    return moves


def _names(listing: Listing) -> set[str]:
    return {name for move in listing.kinds for name in move[1:]}


def _ways(
    listing: Listing, kinds: list[Spelled], options: PuzzleOptions
) -> Iterator[MoveList]:
    """Yield the list for each way to number its disks, the usual way first."""
    named = {move.disk for move in kinds if move.disk is not None}
    numberings = ["from 1"] if 0 not in named else ["from 0", "down", "from 1"]
    if listing.pattern == _INDEXED:
        numberings.insert(0, "down")
    for numbering in numberings:
        largest = max(named, default=0) + (numbering != "from 1")
        puzzle = _puzzle_of(listing, kinds, options, largest if named else None)
        numbers = {disk: disk + (numbering == "from 0") for disk in named}
        assumed = []
        if numbering == "down":
            numbers = {disk: puzzle.disks - disk for disk in named}
            assumed.append("its disk 0 is the largest; here the smallest is called 1")
        elif numbering == "from 0":
            assumed.append(
                "its disks are counted from 0; here the smallest is called 1"
            )
        yield MoveList(
            puzzle,
            [(None if d is None else numbers[d], a, b) for d, a, b in kinds],
            listing.codes,
            listing.lines,
            assumed,
            listing.cut_off,
            listing.shown,
            pattern=listing.pattern,
        )
        if 0 in named and len(numberings) == 3 and numbering == "down":
            return


def _puzzle_of(
    listing: Listing, kinds: list[Spelled], options: PuzzleOptions, largest: int | None
) -> Puzzle:
    """Return the puzzle that is named or shown, or else the tower that is moved."""
    if options.knows_disks:
        return options.puzzle()
    first = listing.shown[0] if listing.shown else None
    start = listing.start
    if not start and first and not first.step and tower_peg(first.pegs):
        start = first.pegs
    if start and not options.names_puzzle:
        try:
            return Puzzle(start, listing.goal or _usual_goal(tower_peg(start)))
        except BadRequest as error:
            raise Unreadable(
                f"the pegs that it shows are impossible: {error}"
            ) from None
    peg = (
        str(options.start or "A") if options.names_puzzle else _start_of(listing, kinds)
    )
    disks = count_disks(start) if start else largest
    if disks is None:
        disks = _lifted_from(peg, listing, kinds)
    if not 1 <= disks <= MAX_DISKS:
        raise Unreadable(
            f"it moves {disks} disks, and a puzzle has 1 to {MAX_DISKS}; give --disks",
            "other-puzzle",
        )
    if options.names_puzzle:
        return options.puzzle(disks)
    return Puzzle(peg, _usual_goal(peg), disks=disks)


def _usual_goal(start: str | None) -> str:
    return "A" if start == "C" else "C"


def _start_of(listing: Listing, kinds: list[Spelled]) -> str:
    """Return the peg from which the most disks are lifted. A is the usual one."""
    first = [kinds[code] for code in listing.codes[:64]]
    if not all(move.source for move in first):
        # The first two disks go to the two other pegs.
        targets = [move.target for move in first[:2]]
        return spare(*targets) if len(set(targets)) == 2 else "A"
    lifts = {
        peg: max(
            accumulate((m.source == peg) - (m.target == peg) for m in first), default=0
        )
        for peg in PEGS
    }
    return max(PEGS, key=lifts.__getitem__)


def _lifted_from(start: str, listing: Listing, kinds: list[Spelled]) -> int:
    """Return how far down the tower is taken, unless the list's length says more."""
    moves = len(listing.codes)
    lifts = [(move.source == start) - (move.target == start) for move in kinds]
    lifted = max(accumulate(map(lifts.__getitem__, listing.codes), initial=0))
    # Disk N cannot move before move 2^(N-1), which bounds the harm of a typo.
    disks = min(max(lifted, 1), moves.bit_length())
    if moves == 2 ** moves.bit_length() - 1 and disks < moves.bit_length():
        gains = dict.fromkeys(PEGS, 0)
        for code, move in enumerate(kinds):
            gains[move.source] -= listing.codes.count(code)
            gains[move.target] += listing.codes.count(code)
        if max(gains.values()) < disks:  # what was lifted is not all on one peg
            return moves.bit_length()
    return disks


def _evident_goal(moves: MoveList) -> str | None:
    """Return the other goal, if the tower ends there or the first moves aim at it."""
    start, goal = tower_peg(moves.puzzle.start), tower_peg(moves.puzzle.goal)
    if not (start and goal) or start == goal:
        return None
    other = Puzzle(start, spare(start, goal), disks=moves.puzzle.disks)
    judge = Judge(other.start, goal=other.goal)
    judge.play_all(next(moves.blocks())[:4])
    aims_there = judge.step == 4 and not judge.first_wasteful
    if not aims_there and moves.kinds[moves.codes[-1]][2] == goal:
        return None
    ends_on = tower_peg(replace(moves, puzzle=other).judged().pegs)
    if ends_on == tower_peg(other.goal) or (aims_there and ends_on != goal):
        return tower_peg(other.goal)
    return None


def _with_evident_goal(moves: MoveList) -> MoveList:
    goal = _evident_goal(moves)
    if goal:
        moves = replace(moves, puzzle=Puzzle(moves.puzzle.start, goal))
    if moves.puzzle != Puzzle.tower(moves.puzzle.disks):
        moves.assumed.append(
            f"it is judged as {moves.puzzle}, which is not from A to C "
            "(--disks, --start and --goal say otherwise)"
        )
    return moves


def _refuse_doubts(
    listing: Listing, moves: MoveList, options: PuzzleOptions, is_final: bool
) -> None:
    """Raise Unreadable if a list that fails may only have been misunderstood."""
    if not listing.codes:
        return
    outcome, line = Outcome.of(moves, is_final=is_final), listing.examples[0]
    lacks_sources = not moves.kinds[0][1]
    if lacks_sources and not options.pattern and not options.pegs:
        if _names(listing) <= {"", "LEFT", "RIGHT"} and len(listing.codes) > 1:
            raise BadLine(line, "may name a direction or a peg")
        if not outcome.legal_moves and "to" not in line.text.lower():
            raise BadLine(line, "may name where a disk comes from, or where it goes")
    if outcome.solves:
        return
    if Table.under(line.text) and not (options.pegs or options.pattern):
        raise BadLine(line, "may be a header or a move (--pegs makes it a move)")
    if listing.preface and outcome.legal_moves < min(2, len(listing.codes)):
        raise BadLine(listing.preface, "may be the first move")
    restart = _restart_in(moves, outcome.legal_moves)
    if restart and is_final:
        raise Ambiguous(
            f"another run seems to begin on line {restart}; save each as a file of its "
            "own, or put `Answer:` on a line before the last, if that one counts"
        )
    if lacks_sources or options.pattern or listing.pattern in _SMALLEST_IS_1:
        return
    if _has_other_numbers(moves, is_final):
        pattern = (listing.pattern or "").replace("{disk}", "{}")
        advice = f"give --pattern {pattern!r}" if pattern else "leave them out"
        raise Ambiguous(
            "its moves solve the puzzle, but its numbers are not those of the disks, "
            f"with 1 the smallest, as on line {line.number}: {line}; "
            f"if they mean something else, {advice}",
            [options._replace(pattern=pattern)] if pattern else [],
        )


def _restart_in(moves: MoveList, legal_moves: int) -> int | None:
    """Return the line after a gap, if the first illegal move begins a solve there."""
    claims = next(moves.blocks())[legal_moves : legal_moves + 3]
    if legal_moves < 1 or len(claims) < 3:
        return None
    before, line, after = (moves.lines[legal_moves + step] for step in (-1, 0, 1))
    judge = Judge(moves.puzzle.start, goal=moves.puzzle.goal)
    is_new = line - before > max(1, after - line) and len(judge.play_all(claims)) == 3
    return line if is_new else None


def _has_other_numbers(moves: MoveList, is_final: bool) -> bool:
    """Whether it solves the puzzle without its disks, most of which are wrong."""
    routes = replace(moves, kinds=[(None, a, b) for _, a, b in moves.kinds])
    if not Outcome.of(routes, is_final=is_final).solves or len(moves.codes) < 3:
        return False
    made = Judge(moves.puzzle.start).play_all(next(routes.blocks()))
    claims = next(moves.blocks())
    right = sum(a[0] in (None, b[0]) for a, b in zip(claims, made, strict=True))
    return 2 * right <= len(claims)
