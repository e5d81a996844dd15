"""Finds the answer in a text: of its lists, the last of the highest rank."""

import io
import re
from collections.abc import Iterator
from itertools import chain

from hanoi_stream.errors import Unreadable
from hanoi_stream.lists.brackets import BARE_LIST, COMPUTED, NAMED_LIST, lists_in
from hanoi_stream.lists.lines import Lines
from hanoi_stream.lists.listing import Listing, Rank
from hanoi_stream.lists.meaning import interpret
from hanoi_stream.lists.move_list import MoveList, PuzzleOptions
from hanoi_stream.lists.pieces import pieces_of
from hanoi_stream.wire.codec import Fields

MAX_WHOLE_TEXT = 256 * 10**6
_HEAD = 2**20

_DECORATION = re.compile(r"\x1b\[[0-9;]*+m|\\[()]|\\(?=[\[\]])")
"""A terminal's colour codes, and the backslashes of LaTeX and Markdown."""


def read_text(pieces: Iterator[str], options: PuzzleOptions) -> Listing:
    """The answer, which may hold no moves. Each piece must end with a whole line.

    A text is read whole, unless it is long and begins as plain lines of moves. Raises
    Unreadable.
    """
    pieces = map(undecorated, pieces)
    head = _join(pieces, _HEAD)
    if len(head) >= _HEAD and not _has_brackets(head, options):
        return _choose(_in_lines(chain([head], pieces), options))

    text = head + _join(pieces, MAX_WHOLE_TEXT)
    if len(text) > MAX_WHOLE_TEXT:
        raise too_long()
    last_line = text.rstrip().count("\n") + 1
    named = list(lists_in(text, NAMED_LIST, options))
    if named:
        return _choose((named, last_line))
    listings = list(lists_in(text, BARE_LIST, options))
    if len(text) < _HEAD or not listings:
        listings += _in_lines(iter([text]), options)[0]
    code = text.strip() != "moves = []" and COMPUTED.search(text)
    if code:
        # What such a text shows elsewhere is mostly the first and last few moves.
        listings = [each for each in listings if each.rank == Rank.TABLE and each.codes]
        if not listings:
            line = text.count("\n", 0, code.start()) + 1
            raise Unreadable(
                f"`moves` on line {line} is given no moves, and code is never run; "
                "to judge moves elsewhere in the text, save them alone"
            )
    return _choose((listings, last_line))


def read_events(events: Iterator[Fields], options: PuzzleOptions) -> Listing:
    """Each event counts as a line. Raises Damaged."""
    listing = Listing(Rank.PLAIN, options)
    for line, event in enumerate(events, 1):
        if not listing.add_object(event, line, "an event"):
            raise Unreadable(f"event {line} is no move")
    listing.learn()
    return listing


def undecorated(text: str) -> str:
    if "\x1b" in text or "\\" in text:
        return _DECORATION.sub("", text)
    return text


def too_long() -> Unreadable:
    return Unreadable(
        f"it is over the limit of {MAX_WHOLE_TEXT // 10**6} MB "
        "for a text that is not one move a line"
    )


def _join(pieces: Iterator[str], size: int) -> str:
    """The next pieces, until they are more than `size` characters."""
    taken = []
    for piece in pieces:
        taken.append(piece)
        size -= len(piece)
        if size < 0:
            break
    return "".join(taken)


def _has_brackets(head: str, options: PuzzleOptions) -> bool:
    if "[" not in head:
        return False
    head = head[:_HEAD]
    return any(
        chain(lists_in(head, NAMED_LIST, options), lists_in(head, BARE_LIST, options))
    )


def _in_lines(
    pieces: Iterator[str], options: PuzzleOptions
) -> tuple[list[Listing], int]:
    lines = Lines(options)
    for piece in pieces:
        lines.feed(piece)
    lines.finish()
    return lines.listings, lines.last_filled


def _choose(found: tuple[list[Listing], int]) -> Listing:
    listings, last_line = found
    lists = [listing for listing in listings if listing.codes]
    if not lists:
        telling = [e for e in listings if e.shown.states.codes]
        telling += [
            e for e in listings if e.doubts.kept or e.goal or e.shown.states.first
        ]
        answer = (telling or listings)[0]
    else:
        answer = max(reversed(lists), key=lambda listing: listing.rank)
    answer.settle_doubts(last_line)
    # The items of a list in brackets are often found as lines as well.
    if answer.rank == Rank.BRACKETS:
        lists = [listing for listing in lists if listing.rank == Rank.BRACKETS]
    if len(lists) > 1:
        note = f"of {len(lists)} lists, the answer is the one at line {answer.lines[0]}"
        answer.notes.insert(0, note)
    return answer


def read_list(text: str, options: PuzzleOptions) -> MoveList:
    """Raises Unreadable, or BadRequest for the options."""
    return read_pieces(pieces_of(io.StringIO(text, newline=None)), options)


def read_pieces(pieces: Iterator[str], options: PuzzleOptions) -> MoveList:

    return interpret(read_text(pieces, options), options)
