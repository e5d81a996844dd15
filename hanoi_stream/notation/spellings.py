"""The ways in which people write one move.

Every repeat here and in `tokens` is possessive or bounded, so that no text takes more
than linear time.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

_WORDS = {
    "~": r"""[\s*_`'"$\u2018-\u201d\u200b-\u200f\ufeff]*+""",
    "PEG": r"(?:[0-9]{1,2} | left|middle|center|centre|right | [^\W\d_]) "
    r"(?![^\W_] | \.[0-9])",
    "POST": r"(?:peg|rod|tower|pole|post|stack|pillar|source|destination|target)",
    "SOURCE": r"(?:the ~)? (?:POST ~ #?){0,2} (?P<source>PEG)",
    "TARGET": r"(?:the ~)? (?:POST ~ #?){0,2} (?P<target>PEG)",
    "VERB": r"(?:move[sd]?|moving|take|transfer) ~ :? ~",
    "SIZE": r"(?:top|small|medium|middle|large|big|second) "
    r"(?:e?r|e?st|gest|most)? -? ~",
    "DISK": r"(?:the ~)? (?:SIZE){0,2} (?:dis[ck]|ring|plate|d(?=[0-9])) ~ #?",
    "NUMBER": r"(?P<disk>[0-9]{1,9}+) (?![^\W_])",
    "ARROW": r"(?:[-=\u2013\u2014]{0,3}>{1,2} | [→⟶⇒➔➜➡↦]\ufe0f? | "
    r"\\(?:rightarrow|to)\b)",
    "TO": r"~ (?:POST ~)? (?:ARROW | to(?!wer) | onto) ~",
    "ROUTE": r"(?:from ~)? SOURCE TO TARGET",
    "AND": r"~ [,;|]? ~",
    "ALONE": r"(?=~ (?:[,;.|] ~)*+ (?:$ | COMMENT | \())",
    "COMMENT": r"(?:# | // | /\*)",
    "DOTS": r"(?:\.\s?\.\s?\. | […⋮⋯])",
}

Style = Literal["words", "numbered", "indexed", "pair", "triple", "row"]

_TABLE: list[tuple[str, Style, str]] = [
    ("[1, 0, 2]", "triple", r"[\[(] ~ NUMBER AND SOURCE AND TARGET AND [\])]"),
    (
        "Move disk 1 from A to C",
        "words",
        r"(?:VERB)? DISK NUMBER ~ (?:[:,|]|\(\w++\))? ~ (?:VERB)? ROUTE",
    ),
    ("move 1 from A to C", "numbered", r"VERB NUMBER ~ (?=from) ROUTE"),
    (
        "A -> C (disk 1)",
        "words",
        r"(?:VERB)? (?:DISK(?![0-9]))? ROUTE (?:~ \( DISK NUMBER \))?",
    ),
    ("[0] A->C", "indexed", r"\[ NUMBER \] ~ ROUTE"),
    ("[A C]", "pair", r"[\[(] ~ SOURCE AND TARGET ~ [\])]"),
    ("1,0,2", "row", r"NUMBER AND SOURCE AND TARGET ALONE"),
    ("1 3", "pair", r"(?:VERB)? SOURCE ~ [-,;|]? ~ TARGET ALONE"),
    ("AC", "pair", r"(?P<source>[a-d]) (?P<target>[a-d]) \b"),
]

_COLUMNS = {
    "disk": ("disk", "disc", "ring"),
    "source": ("from", "source", "src", "origin", "start"),
    "target": ("to", "target", "destination", "dest", "dst", "end"),
    **{peg: (f"before{peg.lower()}",) for peg in "ABC"},
}


def pattern(spelling: str) -> re.Pattern[str]:
    """`~` is any spacing, quotes or emphasis; capitals are `_WORDS`; blanks are for the
    eye alone.
    """
    while (
        longer := re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], spelling)
    ) != spelling:
        spelling = longer
    return re.compile(spelling.replace(" ", ""), re.IGNORECASE)


_SPELLINGS = [(style, pattern(spelling)) for _, style, spelling in _TABLE]
_CELLS = pattern(r"~ (?:(?:DISK)? NUMBER)? ~ \0 ~ SOURCE ~ \0 ~ TARGET ~ $")
_PADDING = pattern(r"[\W_] | peg|rod|tower|pole|moved|number | (?:id|no)\b")


class Spelled(NamedTuple):
    """A move as it was written: what its numbers mean is not settled yet."""

    style: Style
    disk: int | None
    source: str
    target: str


@lru_cache(maxsize=4096)  # so that a million moves are a few objects
def _spelled(style: Style, disk: str | None, source: str, target: str) -> Spelled:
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
    """Where the parts of a move stand, given the names of a table's columns or an
    object's keys.
    """
    bare = [_PADDING.sub("", str(name)[:40]).lower() for name in names]
    return {
        role: bare.index(name)
        for role, known in _COLUMNS.items()
        for name in known[::-1]
        if name in bare
    }


def move_in_cells(cells: Sequence[object], columns: dict[str, int]) -> Spelled | None:
    places = [columns.get(role, len(cells)) for role in ("disk", "source", "target")]
    values = [cells[at] if at < len(cells) else "" for at in places]
    return _move_of(
        *[
            str(value) if isinstance(value, str | int | float) else "?"
            for value in values
        ]
    )


@lru_cache(maxsize=1024)
def _move_of(*cells: str) -> Spelled | None:
    found = _CELLS.match("\0".join(cell.removesuffix(".0") for cell in cells))
    return found and _spelled("words", found["disk"], found["source"], found["target"])
