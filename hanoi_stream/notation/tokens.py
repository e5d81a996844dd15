"""What stands around the moves of a list, and how to tell a broken move from prose."""

import re

from hanoi_stream.notation.spellings import move_at, pattern

DECORATION = re.compile(r"\x1b\[[0-9;]*+m|\\[()]|\\(?=[\[\]])")
"""A terminal's colour codes, and the backslashes of LaTeX and Markdown."""

ELLIPSIS = pattern(r"~ (?:(?:COMMENT | [-(\[|]) ~)? DOTS")
PEG = pattern(r"(?<![^\W_]) PEG")

# In lines

LEADS = [
    pattern(r"(?:#{2,6}+\s)? ~ (?:(?:[-+•](?=\s) | [>|]) ~)*+" + lead)
    for lead in (
        "",
        r"(?:(?:step|move|phase|part|no\.) ~)? [#(]? [0-9][0-9,]*+"
        r"~ [-.:)|\u2013\u2014] ~ (?:[0-9]++ ~ \| ~)?",
        r"(?:step ~ | #)? [0-9]++ \s ~ (?=[a-z]{3} | PEG ~ ARROW)",
        r"(?:first|second|third|[a-z]{3,6}th | then|next|now|finally|lastly | [\[(] | "
        r"<answer>) ~ [,:]? ~",
        r"(?:(?:the|final) ~)? (?:answer|solution|moves|enter [^:]{0,40}+) ~ "
        r"(?:is|are)? ~ : ~",
        r"(?:[abc][^\s:]{1,3} : \S*+ \s++){3}",  # the pegs, as `pillars` writes them
    )
]
"""What may stand before a line's first move. The first that leads to moves holds."""

BETWEEN = pattern(r"~ (?:(?!DOTS) (?:[,;.|\])] | (?:and|then)\b) ~)*+")
REMARK = pattern(r"~ (?:$ | [^\w\s] | (?:before|using|via|POST)\b)")
ASIDE = pattern(r"\([^()]*+\) | (?:COMMENT | before\sA\[) .*")
COUNT = pattern(r"~ ([0-9]{1,20}+ (?:,[0-9]{3}){0,6}+) ~ $")
HEADING = pattern(r"#{2,6}+\s | \*\*[^*]++\*\*:?$ | .*:\**+$")
FENCE = pattern(r"\s*+ [`\x7e]{3,}+ [\w\s]{0,20}+ $")
ANSWER = pattern(r"(?!</a) [\W_]*+ (?:final ~)? answer [\W_]*+ $ | </think>")
CODE = pattern(r"[\[(] [^\[\](),]*+ ,")
COUNTER = pattern(r"step|move|n|no\.?|#")
FOOTER = pattern(r"\W*+ (?:total|sum|count)")

# In brackets

NAMED_LIST = pattern(
    r"""(?<![a-z]) moves (?:~ \}? ~ = | ["'] \s*+ :) ~ (?:(?:python|json) \s++)? \["""
)
BARE_LIST = pattern(r"\[ (?=\s*+ [\[({])")
COMPUTED = pattern(r"(?<![a-z]) moves \s*+ = \s*+ (?:\[ | \w++\()")
SPACE = pattern(
    r"""(?:[\s,;'"\u200b] | \\n? | (?:#|//) (?!~ DOTS) [^\n]*+ | """
    r"""/\* (?!~ DOTS) (?s:.*?) (?:\*/|\Z))*+"""
)
CLOSER = pattern(r"\] (?!\s*+ , \s*+ [\[(] \s*+ [0-9])")
BREAK = pattern(r"``` | \Z | moves \s*+ =")
OBJECT = pattern(r"\{ (?:[^{}]++ | \{[^{}]*+\})*+ \}")
JUNK = pattern(
    r"(?P<item>\[[^\[\]]{0,80}+\]) | \([^()\n]{0,200}+\) | (?s:.) (?:(?!DOTS | "
    r"moves \s*+ =) [^\[\]\n#`])*+"
)

# Broken moves

_FEW_VALUES = (
    r"^(?![abc] ~ :) \W*+ PEG (?:(?:(?!\[\])\W){1,9}+ PEG){%s} (?:(?!\[\])\W)*+ $"
)
_ONE_DISK = pattern(
    r"\b DISK (?:[0-9]++ ~ :? ~)? \b (?:from|to|on|onto|goes)\b | \b VERB DISK (?!s)"
)
_TWO_PEGS = pattern(
    r"\b PEG ~ ARROW | ARROW ~ PEG (?!~ [:=\[(]) | "
    r"\b PEG ~ \b(?:to|onto)\b .{1,9} \b PEG | " + _FEW_VALUES % "1,3"
)
_HINT = pattern(
    r"\bfrom\b .{1,20} \bto\b | ^\W*+ (?:[0-9]++ \W++)? mov(?:e[sd]?|ing)\b (?!\W*+ "
    r"[0-9]++ \W*+ $) | " + _FEW_VALUES % "0"
)
_MANY_DISKS = pattern(r"\b (?:dis[ck]s|moves|hanoi|goal|all|tower\sfrom) \b")
_NEVER = pattern(r"\s*+ (?:#(?![#0-9]) | // | [0-9]++ [.:)] $)")
_TEXT_PEGS = pattern(r"before \sA\[([0-9,]*+)\] \sB\[([0-9,]*+)\] \sC\[([0-9,]*+)\]")
_PILLARS = pattern(r"A[^\s:]{1,3}:(\S*+) \sB[^\s:]{1,3}:(\S*+) \sC[^\s:]{1,3}:(\S*+)")


def past(token: re.Pattern[str], text: str, at: int) -> int:
    found = token.match(text, at)
    return found.end() if found else at


def is_position(line: str) -> bool:
    """Three stacks in brackets that hold each disk once."""
    if line.count("[") not in (3, 4) or len(line) > 500:
        return False
    disks = sorted(map(int, re.findall("[0-9]+", line[line.index("[") :])))
    return disks == list(range(1, len(disks) + 1))


def is_likely_move(line: str) -> bool:
    """Of words that cannot be read: whether they speak of one move, and so can be no
    title.
    """
    if _NEVER.match(line) or is_position(line):
        return False
    if _ONE_DISK.search(line) or (line.startswith(("[", "(")) and move_at(line, 0)):
        return True
    return bool(_TWO_PEGS.search(line) and not _MANY_DISKS.search(line))


def may_be_move(line: str) -> bool:
    """Of words that cannot be read: whether dropping them might drop a move."""
    if _NEVER.match(line) or is_position(line):
        return False
    return is_likely_move(line) or bool(
        not HEADING.match(line) and (_TWO_PEGS.search(line) or _HINT.search(line))
    )


def pegs_drawn_in(line: str) -> str | None:
    """The position before the move, where `text` or `pillars` wrote the line."""
    if found := _TEXT_PEGS.search(line[:1000]):
        return "/".join(found.groups())
    if found := _PILLARS.match(line):
        return "/".join(
            ",".join(stack.removeprefix("null").split(",")[::-1])
            for stack in found.groups()
        )
    return None
