"""The ways in which people write a move, and the other tokens of a move list.

Every repeat here is possessive or bounded, so that no text takes more than linear time.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_GAP = r"""[\s*_`'"$\u2018-\u201d\u200b-\u200f\ufeff]*+"""
_NAME = r"(?:[0-9]{1,2}|left|middle|center|centre|right|[a-z])(?![^\W_]|\.[0-9])"
_POST = r"(?:peg|rod|tower|pole|post|stack|pillar|source|destination|target)"
_WORDS = {
    "~": _GAP,
    "SOURCE": rf"(?:the~)?(?:{_POST}~#?){{0,2}}(?P<source>{_NAME})",
    "TARGET": rf"(?:the~)?(?:{_POST}~#?){{0,2}}(?P<target>{_NAME})",
    "NUMBER": r"(?P<disk>[0-9]{1,9}+)(?![0-9])",
    "VERB": r"(?:move[sd]?|moving|take|transfer)~:?~",
    "DISK": r"(?:the~)?(?:top~)?(?:dis[ck]|ring|d(?=[0-9]))~#?",
    "TO": rf"~(?:{_POST}~)?(?:ARROW|to(?!wer)|onto)~",
    "ARROW": r"(?:[-=\u2013\u2014]{0,3}>{1,2}|[→⟶⇒➔➜➡↦]\ufe0f?|\\(?:rightarrow|to)\b)",
    "AND": r"~[,;|]?~",
    "ALONE": r"(?=~(?:[,;.|]~)*+(?:$|#|//|\())",
    "NAME": rf"(?<![^\W_]){_NAME}",
    "COMMENT": r"(?:#|//|/\*)",
    "DOTS": r"(?:\.\.\.|\. \. \.|[…⋮⋯])",
}


def _pattern(spelling: str) -> re.Pattern[str]:
    """In a spelling, `~` is any spacing, quotes or emphasis, and a word in capitals is one of `_WORDS`."""
    while (longer := re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], spelling)) != spelling:
        spelling = longer
    return re.compile(spelling, re.IGNORECASE)


_SPELLINGS = [
    (style, _pattern(spelling))
    for style, spelling in (
        ("triple", r"[\[(]~NUMBER(?![a-z])ANDSOURCEANDTARGET~,?~[\])]"),  # [1, 0, 2]
        (
            "words",
            r"(?:VERB)?DISKNUMBER~[:,|]?~(?:VERB)?(?:from~)?SOURCETOTARGET",
        ),  # Move disk 1 from peg 1 to 3
        ("words", r"VERBNUMBER~from~SOURCETOTARGET"),  # move 1 from A to C
        ("words", r"(?:VERB)?(?:DISK(?![0-9]))?(?:from~)?SOURCETOTARGET(?:~\(DISKNUMBER\))?"),  # A -> C
        ("indexed", r"\[NUMBER\]~SOURCETOTARGET"),  # [2] A->C
        ("pair", r"[\[(]~SOURCEANDTARGET~[\])]"),  # [A C]
        ("triple", r"NUMBER(?![a-z])ANDSOURCEANDTARGETALONE"),  # 1,0,2
        ("pair", r"(?:VERB)?SOURCE~[-,;|]?~TARGETALONE"),  # 1 3
        ("pair", r"(?P<source>[a-d])(?P<target>[a-d])\b"),  # AC
    )
]

LEADS = [
    _pattern(rf"~(?:(?:[-+•](?=\s)|[>|])~)*+{lead}")
    for lead in (
        "",
        r"(?:(?:step|move|no\.)~)?[#(]?[0-9][0-9,]*+~[-.:)|\u2013\u2014]~(?:[0-9]++~\|~)?",
        r"(?:step~)?[0-9]++\s~(?=[a-z]{3}|NAME~ARROW)",
        r"(?:first|then|next|now|finally|answer|[\[(])~[,:]?~",
        r"(?:[abc][^\s:]{1,3}:\S*+\s++){3}",  # the pegs, as `pillars` writes them
    )
]
"""What may stand before a line's first move. The first that leads to moves holds."""

BETWEEN = _pattern(r"~(?:(?:[,;|\])]|\.(?!\.\.| \. \.)|(?:and|then)\b)~)*+")
REMARK = _pattern(r"~(?:$|[^\w\s]|(?:before|using|via|peg|rod|tower)\b)")
ASIDE = _pattern(r"\([^()]*+\)|(?:COMMENT|before\sA\[).*")
ELLIPSIS = _pattern(r"~(?:(?:COMMENT|[-(\[|])~)?DOTS")
COUNT = _pattern(r"~([0-9]{1,20}+(?:,[0-9]{3}){0,6}+)~$")
BOUNDARY = _pattern(r"\s*+[`\x7e]{3,}+[\w ]{0,20}+\s*+$|[\W_]*+(?:final~)?answer[\W_]*+$")

NAMED_LIST = _pattern(r"""(?<![a-z])moves(?:~\}?~=|["']\s*+:)~(?:python\s++|json\s++)?\[""")
BARE_LIST = _pattern(r"\[(?=\s*+[\[({])")
COMPUTED = _pattern(r"(?<![a-z])moves\s*+=\s*+(?:\[|\w++\()")
PEG = _pattern("NAME")
CODE = _pattern(r"[\[(][^\[\](),]*+,")
SPACE = _pattern(r"""(?:[\s,;'"\u200b]|\\n?|(?:#|//)(?!~DOTS)[^\n]*+|/\*(?!~DOTS)(?s:.*?)(?:\*/|\Z))*+""")
CLOSER = _pattern(r"\](?!\s*+,\s*+[\[(]\s*+[0-9])")
BREAK = _pattern(r"```|\Z|moves\s*+=")
OBJECT = _pattern(r"\{(?:[^{}]++|\{[^{}]*+\})*+\}")
JUNK = _pattern(
    r"(?P<item>\[[^\[\]]{0,80}+\])|\([^()\n]{0,200}+\)|(?s:.)(?:(?!DOTS|moves\s*+=)[^\[\]\n#`])*+"
)

_VALUES = r"(?![abc]~:)\W*+NAME(?:(?:(?!\[\])[^\w]){1,9}+NAME){%s}(?:(?!\[\])\W)*+$"
_STARTS_LIKE_MOVE = _pattern(
    r"(?:VERB(?:DISK|[0-9]++~from)|.{0,16}DISK[0-9]++~:?~(?:from|NAME~(?:ARROW|to)))(?!s)|NAME~ARROW|ARROW~NAME~$|"
    + _VALUES % "1,3"
)
_HAS_MOVE = _pattern(
    r"NAME~ARROW|ARROW~NAME(?!~[:=\[(])|\bfrom\b.{1,20}\bto\b|NAME~\b(?:to|onto)\b.{1,9}NAME"
    r"|^\W*+(?:[0-9]++\W++)?mov(?:e[sd]?|ing)\b(?!\W*+[0-9]++\W*+$)|^" + _VALUES % "0,3"
)
_HEADING = _pattern(r"\s*+(?:COMMENT|[0-9]++[.:)]\s*+$)")

_COLUMNS = {
    "disk": ("disk", "disc", "ring"),
    "source": ("from", "source", "src", "origin"),
    "target": ("to", "target", "destination", "dest", "dst"),
    **{peg: (f"before{peg.lower()}",) for peg in "ABC"},
}
_ROLES = {name: role for role, names in _COLUMNS.items() for name in names}
_PADDING = _pattern(r"[\W_]|peg|rod|tower|pole|moved|number|(?:id|no)\b")
_CELLS = _pattern(r"~(?:(?:DISK)?NUMBER)?~\0~SOURCE~\0~TARGET~$")

_PEGS_BEFORE = _pattern(r"before\sA\[([0-9,]*+)\]\sB\[([0-9,]*+)\]\sC\[([0-9,]*+)\]")
_PILLARS = _pattern(r"\s*+A[^\s:]{1,3}:(\S*+) B[^\s:]{1,3}:(\S*+) C[^\s:]{1,3}:(\S*+)")


class Spelled(NamedTuple):
    """A move as it was written: what its numbers mean is not settled yet."""

    style: str
    disk: int | None
    source: str
    target: str


@lru_cache(maxsize=4096)  # so that a million moves are a few objects
def _spelled(style: str, disk: str | None, source: str, target: str) -> Spelled:
    return Spelled(style, int(disk) if disk else None, source.upper(), target.upper())


def move_at(text: str, at: int) -> tuple[Spelled, int] | None:
    """The move that is spelled from there on, and where it ends."""
    for style, spelling in _SPELLINGS:
        if found := spelling.match(text, at):
            disk = found["disk"] if "disk" in spelling.groupindex else None
            return _spelled(style, disk, found["source"], found["target"]), found.end()
    return None


@lru_cache(maxsize=64)
def columns_in(names: tuple[object, ...]) -> dict[str, int]:
    """Where the parts of a move stand, given the names of a table's columns or an object's keys."""
    roles = [_ROLES.get(_PADDING.sub("", str(name)[:40]).lower()) for name in names]
    return {role: roles.index(role) for role in roles if role}


def move_in_cells(cells: Sequence[object], columns: dict[str, int]) -> Spelled | None:
    places = [columns.get(role, len(cells)) for role in ("disk", "source", "target")]
    return _move_of(*[str(cells[at]) if at < len(cells) else "" for at in places])


@lru_cache(maxsize=1024)
def _move_of(*cells: str) -> Spelled | None:
    found = _CELLS.match("\0".join(cell.removesuffix(".0") for cell in cells))
    return found and _spelled("words", found["disk"], found["source"], found["target"])


def starts_like_move(line: str) -> bool:
    leads = (lead.match(line) for lead in LEADS)
    return any(_STARTS_LIKE_MOVE.match(line, lead.end()) for lead in leads if lead)


def may_be_move(line: str) -> bool:
    """Whether dropping these words might drop a move. Comments and headings do not count."""
    heading = _HEADING.match(line) or line.rstrip("*_ \t").endswith(":")
    return not heading and bool(_HAS_MOVE.search(line) or starts_like_move(line))


def pegs_drawn_in(line: str) -> list[str] | None:
    """The three stacks before the move, bottom to top, where `text` or `pillars` wrote the line."""
    if found := _PEGS_BEFORE.search(line[:1000]):
        return list(found.groups())
    if found := _PILLARS.match(line):
        return [",".join(reversed(stack.removeprefix("null").split(","))) for stack in found.groups()]
    return None
