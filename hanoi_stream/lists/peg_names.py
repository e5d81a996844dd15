"""What does a list call its pegs?

Put lines that look alike under each other. Two columns of words that hold the same
three values are the source and the target, and those values are the pegs' names.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from hanoi_stream.lists.tokens import Tokenizer, all_tokens, is_known_word

_MISLEADING = re.compile(r"\b((from|to)_\w+|[abc][0-9]\b)")
_whole_words = re.compile(r"\w+|\S").findall


def learn_names(lines: Sequence[str]) -> Tokenizer | None:
    """A tokenizer that knows the pegs' names, if the lines show them."""
    lines = [line.lower() for line in lines]
    # In pieces, such names would read as "from", "to" or another peg.
    if any(map(_MISLEADING.search, lines)):
        tokenizer = _learn(lines, _whole_words)
        if tokenizer and any(map(_MISLEADING.fullmatch, tokenizer.names)):
            return tokenizer
    return _learn(lines, all_tokens)


def _learn(lines: list[str], split: Callable[[str], list[str]]) -> Tokenizer | None:
    groups = defaultdict(list)
    for line in lines:
        for row in _cut_at_commas(split(line)):
            groups[tuple(map(_outline, row))].append(row)
    for rows in sorted(groups.values(), key=len, reverse=True):
        if len(rows) < max(3, len(lines) // 8):
            break
        columns = [column for column in zip(*rows, strict=True) if len(set(column)) > 1]
        worded = [c for c in columns if all(word[0].isalpha() for word in c)]
        # A move's two pegs differ, which other words that vary need not do.
        for one, other in sorted(combinations(worded, 2), key=count_equal):
            names = _names_in(one + other)
            if set(one) & set(other) and len(names) in (3, 4):
                others = [c for c in worded if not any(map(is_known_word, c))]
                return Tokenizer(names, set().union(*others))
        has_disks = any(all(map(str.isdigit, column)) for column in columns)
        if has_disks and len(worded) == 1 and len(set(worded[0])) == 3:
            return Tokenizer(set(worded[0]))
    return None


def count_equal(columns: tuple[Sequence[str], Sequence[str]]) -> int:
    """On how many lines the two columns agree."""
    return sum(map(str.__eq__, *columns))


def _names_in(words: Sequence[str]) -> set[str]:
    """The last word is no name of its own if the text broke off within it."""
    last, others = words[-1], set(words[:-1])
    is_torn = len(others) == 3 and any(name.startswith(last) for name in others)
    return others if is_torn else set(words)


def _outline(token: str) -> str:
    if token[0].isalpha():
        return "word"
    return "number" if token[0].isdigit() else token


def _cut_at_commas(texts: list[str]) -> list[list[str]]:
    """A long line's items, which commas outside their own brackets divide."""
    items: list[list[str]] = [[]]
    depth = 0
    for text in texts:
        if text in ",;" and depth <= 1 and (depth == 0 or "[" in texts[:4]):
            items.append([])
            continue
        depth += (text in "[(") - (text in "])")
        items[-1].append(text)
    return items if len(items) > 4 else [texts]
