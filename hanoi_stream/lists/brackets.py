"""Moves that stand in brackets, like `moves = [[1, 0, 2], ...]`, over any lines.

Every repeat in these expressions is possessive or bounded, so that no text takes more
than linear time.
"""

import re
from collections.abc import Iterator

from hanoi_stream.lists.listing import Listing, Rank
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.lists.shown_pegs import is_position, numbers_in

DOTS = r"(?:\.\s?\.\s?\.|[…⋮⋯])"
_GAP = r"""[\s*_`'"$]*+"""

NAMED_LIST = re.compile(
    rf"""(?i)(?<![a-z])moves(?:{_GAP}\}}?{_GAP}=|["']\s*+:){_GAP}(?:(?:python|json)\s++)?\["""
)
BARE_LIST = re.compile(r"\[(?=\s*+(?:[({]|\[(?!\s*+\[)))")
COMPUTED = re.compile(r"(?i)(?<![a-z])moves\s*+=\s*+(?:\[|\w++\()")
ELLIPSIS = re.compile(rf"{_GAP}(?:(?:#|//|/\*|[-(\[|]){_GAP})?{DOTS}")

_PIECE = re.compile(
    rf"""
    (?P<space>   [\s,;'"\u200b]++ | \\n?
               | (?:\#|//) (?!\s*+{DOTS}) [^\n]*+
               | /\* (?!\s*+{DOTS}) (?s:.*?) (?:\*/|\Z) )
  | (?P<close>   \] (?! \s*+ , \s*+ [\[(] \s*+ [0-9] ) )
  | (?P<dots>    (?:(?:\#|//|/\*|[-(\[|]) \s*+)? {DOTS} )
  | (?P<stop>    ``` | \Z | moves \s*+ = )
  | (?P<object>  \{{ (?: [^{{}}]++ | \{{ [^{{}}]*+ \}} )*+ \}} )
  | (?P<item>    \w{{0,20}}+ (?: \[ [^\[\]]{{0,80}}+ \] | \( [^()\n]{{0,200}}+ \) ) )
  | (?P<text>    (?s:.) (?: (?! {DOTS} | moves \s*+ = ) [^\[\]\n\#`,"] )*+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STACK = re.compile(r"\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W\d]{3}")
_OPENING_OBJECT = re.compile(r'(?is)\{.*?(?:from|source|src|"type":\s*+"hello")')
_VALUES = re.compile(r"""[\[(](?:[\s'",]*+\w++(?:\.0)?){2,3}[\s'",]*+[\])]""")


def lists_in(
    text: str, opening: re.Pattern[str], options: PuzzleOptions
) -> Iterator[Listing]:
    """The lists that begin with `opening` and hold moves."""
    begins = len(text) - len(text.lstrip())
    at, line = 0, 1
    found = opening.search(text)
    while found:
        line += text.count("\n", at, found.end())
        listing = Listing(Rank.BRACKETS, options)
        at = _read_list(listing, text, found.end(), line, opening is BARE_LIST)
        line += text.count("\n", found.end(), at)
        listing.learn()
        if listing.codes and not _is_position(text[found.end() : at]):
            if found.start() > begins or text[at + 1 : at + 100].strip():
                listing.note(
                    f"the text around the list at line {listing.lines[0]} is not read"
                )
            yield listing
        found = opening.search(text, at)


def _read_list(listing: Listing, text: str, at: int, line: int, is_bare: bool) -> int:
    """Returns where it ends. A bare list is one only if it begins like one."""
    scraps: list[tuple[str, int]] = []
    has_begun = not is_bare
    while True:
        piece = _PIECE.match(text, at)
        assert piece
        kind, words = piece.lastgroup, piece[0]
        if kind == "stop":
            # What is left of an item that was cut short is no fault of the list.
            listing.cut_off = bool(scraps) or not text[at:].strip()
            listing.end(f"the list breaks off at line {line}, with no closing bracket")
            return at
        if kind == "text":
            if not has_begun:
                return at
            scraps.append((words, line))
        elif kind != "space":
            _add_scraps(listing, scraps)
        if kind == "dots":
            listing.end(f"the ellipsis on line {line} ends the list")
        if kind in ("close", "dots"):
            return at
        if kind in ("object", "item"):
            if not (has_begun or _can_begin_list(words)):
                return at
            has_begun = True
            _add_item(listing, words, line)
        if kind == "text" and words[0] not in "[({" and scraps[0][0][0] not in "[({":
            _add_scraps(listing, scraps)
        at = piece.end()
        line += words.count("\n")


def _add_item(listing: Listing, item: str, line: int) -> None:
    if not item.startswith("{"):
        is_remark = item.startswith("(") and not _VALUES.fullmatch(item)
        listing.add_text(item, line, must_be_move=not is_remark)
    elif not listing.add_json(item, line):
        listing.add_doubt(item, line)


def _add_scraps(listing: Listing, scraps: list[tuple[str, int]]) -> None:
    """Text between the items may be a move or a remark. Without words it is a fault."""
    for words, line in scraps:
        listing.add_text(words, line, must_be_move=not _WORD.search(words))
    scraps.clear()


def _can_begin_list(item: str) -> bool:
    """Whether it is a move's values, an object with a source peg, or our hello."""
    return bool(_VALUES.fullmatch(item) or _OPENING_OBJECT.match(item))


def _is_position(text: str) -> bool:
    return len(text) < 500 and is_position(list(map(numbers_in, _STACK.findall(text))))
