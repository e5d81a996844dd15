"""A list of lines, read while it is being written.

A pattern is learned from several lines, but a move should show as soon as it can. So
the first lines are all read afresh whenever more come. What cannot be read yet may
become clear with the next few lines, and is an error only if it does not.
"""

from hanoi_stream.errors import Unreadable
from hanoi_stream.lists.finder import undecorated
from hanoi_stream.lists.lines import Lines
from hanoi_stream.lists.meaning import NoMoves, interpret
from hanoi_stream.lists.move_list import MoveList, PuzzleOptions, places_of, with_source
from hanoi_stream.lists.pegs import Undecided
from hanoi_stream.puzzle.judge import Claim

_LINES_TO_LEARN_FROM = 200
_LINES_TO_WAIT = 8


class Follower:
    """`options` must name the puzzle.

    Methods return the new moves, or raise Unreadable.
    """

    def __init__(self, options: PuzzleOptions) -> None:
        self._options = options
        self._first_pieces: list[str] = []
        self._lines = Lines(options, as_one=True)
        self._count = 0
        self._readable_at = 0
        self._taken = 0
        self._first_routes: list[tuple[str, str]] = []
        self._places: dict[int | None, str] | None = None

    def feed(self, piece: str) -> list[Claim]:
        """The piece must end with a whole line."""
        pieces = [undecorated(piece)]
        if self._count < _LINES_TO_LEARN_FROM:
            pieces = self._first_pieces = self._first_pieces + pieces
            self._lines = Lines(self._options, as_one=True)
        for each in pieces:
            self._lines.feed(each)
        self._count += piece.count("\n")
        try:
            moves = self._read()
        except (NoMoves, Undecided):
            self._readable_at = self._count
            return []
        except Unreadable:
            if self._count > self._readable_at + _LINES_TO_WAIT:
                raise
            return []
        self._readable_at = self._count
        return self._new_in(moves)

    def finish(self) -> list[Claim]:
        self._lines.finish()
        return self._new_in(self._read())

    def _read(self) -> MoveList:
        (listing,) = self._lines.listings
        listing.learn()
        listing.settle_doubts(self._lines.last_filled)
        return interpret(listing, self._options, whole=False)

    def _new_in(self, moves: MoveList) -> list[Claim]:
        routes = [moves.kinds[code][1:] for code in moves.codes[:_LINES_TO_LEARN_FROM]]
        if routes[: len(self._first_routes)] != self._first_routes:
            raise Unreadable(
                f"by line {self._count}, its first lines read otherwise than they did; "
                "leave out --follow"
            )
        self._first_routes = routes
        self._places = self._places or places_of(moves.puzzle.start)
        codes, self._taken = moves.codes[self._taken :], len(moves.codes)
        return [with_source(moves.kinds[code], self._places) for code in codes]
