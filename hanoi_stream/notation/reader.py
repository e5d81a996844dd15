"""Finds the answer in a text.

Moves stand in brackets or in lines, and are spelled the same in both.
"""

import re
from collections.abc import Iterator

from hanoi_stream.errors import Unreadable
from hanoi_stream.notation import tokens
from hanoi_stream.notation.lines import Lines
from hanoi_stream.notation.listing import Listing, Rank
from hanoi_stream.notation.spellings import move_at
from hanoi_stream.wire.codec import unpack_all


def read_text(text: str) -> Listing:
    """The answer, which may hold no moves. Raises Unreadable."""
    text = tokens.DECORATION.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    named = (
        "moves" in text.lower() and text.strip() != "moves = []"
    )  # far quicker than the patterns
    found = list(_in_brackets(text, tokens.NAMED_LIST)) if named else []
    found = found or _unnamed(text, tokens.COMPUTED.search(text) if named else None)
    answer = max(reversed(found), key=lambda listing: listing.rank)
    answer.settle_doubts()
    # The items of a list in brackets are often found as lines as well.
    if (
        rivals := sum(
            other.rank == answer.rank or answer.rank != Rank.BRACKETS for other in found
        )
        - 1
    ):
        answer.notes.insert(
            0, f"of {rivals + 1} lists, the answer is the one at line {answer.lines[0]}"
        )
    return answer


def read_msgpack(data: bytes) -> Listing:
    """Each event counts as a line. Raises Damaged."""
    listing = Listing()
    for line, event in enumerate(unpack_all(data), 1):
        if not listing.add_object(event, line):
            raise Unreadable(f"event {line} is no move")
    return listing


def _unnamed(text: str, code: re.Match[str] | None) -> list[Listing]:
    listings = [*_in_brackets(text, tokens.BARE_LIST), *Lines().read(text)]
    found = [listing for listing in listings if listing.moves]
    if code:
        # What such a text shows elsewhere is mostly the first and last few moves.
        found = [listing for listing in found if listing.rank == Rank.TABLE]
        if not found:
            line = text.count("\n", 0, code.start()) + 1
            raise Unreadable(
                f"`moves` on line {line} is given no moves, and code is never run; "
                "to judge moves elsewhere in the text, save them alone"
            )
    return found or [
        next(
            (listing for listing in listings if listing.doubts or listing.goal),
            Listing(),
        )
    ]


def _in_brackets(text: str, opening: re.Pattern[str]) -> Iterator[Listing]:
    """The lists that hold moves."""
    bare, begins = opening is tokens.BARE_LIST, tokens.past(tokens.SPACE, text, 0)
    at = counted = 0
    line = 1

    def line_at(place: int) -> int:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, place), place
        return line

    while found := opening.search(text, at):
        listing, at = Listing(Rank.BRACKETS), found.end()
        while not listing.ended and not tokens.CLOSER.match(
            text, at := tokens.past(tokens.SPACE, text, at)
        ):
            if move := move_at(text, at):
                listing.add(move[0], line_at(at))
                at = move[1]
            elif tokens.ELLIPSIS.match(text, at):
                listing.elide(line_at(at))
            elif tokens.BREAK.match(text, at):
                listing.end(
                    f"the list breaks off at line {line_at(at)}, "
                    f"with no closing bracket"
                )
            elif (item := tokens.OBJECT.match(text, at)) and listing.add_json(
                item[0], line_at(at)
            ):
                at = item.end()
            elif bare and not listing.moves:
                break
            elif junk := tokens.JUNK.match(text, at):
                if (
                    junk["item"]
                    or tokens.may_be_move(junk[0])
                    or not re.search(r"[^\W\d]{3}", junk[0])
                ):
                    listing.doubt(line_at(at), junk[0], likely=bool(junk["item"]))
                at = junk.end()
        if listing.moves and not (
            bare and tokens.is_position(text[found.start() : at])
        ):
            if found.start() > begins or text[at + 1 : at + 100].strip():
                listing.note(
                    f"the text around the list at line {listing.lines[0]} is not read"
                )
            yield listing
