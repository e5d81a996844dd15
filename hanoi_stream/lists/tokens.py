"""A line as tokens: numbers, words and single other characters.

Each token has a kind, which is one character, so that a line's kinds make a short
string that a regular expression can search. "Move disk 1 from A to C" is `VDNFPTP`.

    N  a number             D  a word for a disk     V  a verb such as "move"
    P  a peg's name         G  a word for a peg      W  any other word
    F  "from"               S  a word for a step     X  a word that varies, but no peg
    T  "to", or an arrow    R  an arrow to the left  M  a word for many disks or moves

Any other character is its own kind. Only English words have kinds of their own. A list
in another language is all W, and `patterns` reads it by what varies from line to line.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

ODD_NUMBER = "\0"
"""The kind of a fraction, or of a number too long to be a step."""

_WORDS = {
    "P": "a b c d left middle mid center centre right",
    "F": "from",
    "T": "to onto into",
    "D": "disk disc ring plate",
    "G": "peg rod tower pole post stack pillar needle pin",
    "S": "step phase part no turn",
    "V": "move moved moving take transfer put place shift",
    "M": "disks discs rings moves hanoi goal all",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_KINDS |= dict.fromkeys([*"→⟶⇒➔➜➡↦", "\\rightarrow", "\\to"], "T")
_KINDS |= dict.fromkeys("←⟵⇐", "R")

_FILLER = re.compile(
    r"the|then|and|it|next|now|finally|lastly|first|second|third"
    r"|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|[a-z]{3,5}teen)th"
    r"|(top|small|medium|large|big)(e?r|e?st|gest|most)?"
)
_ROLES = ("source", "destination", "target")

# These scripts put no spaces between words, so each of their letters is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0dff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])"
_TOKEN = rf"""
    [0-9]+ (?:\.[0-9]+)?
  | {_LETTER}+
  | [-=\u2013\u2014]{{0,9}}>{{1,9}} | <[-=]+ | \\(?:rightarrow|to)\b
  | [^\s*_`'"$\u2018-\u201d\u200b-\u200f\ufe0f\ufeff]
"""
all_tokens = re.compile(_TOKEN, re.VERBOSE).findall
"""A line's tokens as they stand, with no word left out."""
_TAG = re.compile(r"</?answer>")
_TWO_LETTERS = re.compile(r"(?i)(?:\W*[a-d][a-d]\b)+\W*")


class Tokens(NamedTuple):
    kinds: str
    texts: tuple[str, ...]

    def cut(self, start: int, stop: int | None = None) -> "Tokens":
        return Tokens(self.kinds[start:stop], self.texts[start:stop])

    def without(self, start: int, stop: int) -> "Tokens":
        kinds, texts = self
        return Tokens(kinds[:start] + kinds[stop:], texts[:start] + texts[stop:])

    def has(self, words: set[str]) -> bool:
        return not words.isdisjoint(map(str.lower, self.texts))

    @property
    def slots(self) -> list[int]:
        """Where its values stand: the numbers and the pegs' names."""
        return [at for at, kind in enumerate(self.kinds) if kind in "NP"]

    @property
    def words(self) -> tuple[str, ...]:
        pairs = zip(self.kinds, self.texts, strict=True)
        return tuple(text.lower() for kind, text in pairs if kind == "W")

    @property
    def shape(self) -> tuple[str, tuple[str, ...]]:
        """Equal for lines that one statement of a program could have printed."""
        return self.kinds, self.words


class Tokenizer:
    """`names` are the pegs', in place of the familiar ones. `others` are kind X."""

    def __init__(self, names: Collection[str] = (), others: Iterable[str] = ()) -> None:
        self.names = names
        words = sorted((name for name in names if not name.isdecimal()), key=len)
        self._kinds = dict(_KINDS)
        if words:
            self._kinds = {word: kind for word, kind in _KINDS.items() if kind != "P"}
        self._kinds = {word.lower(): "X" for word in others} | self._kinds
        self._kinds |= {word.lower(): "P" for word in words}
        # A name may be of several tokens, like "Tower 1".
        long_names = [re.escape(w) for w in reversed(words) if len(all_tokens(w)) > 1]
        pattern = "".join(rf"(?<![a-z]){name}(?![a-z0-9])|" for name in long_names)
        self._find = re.compile(pattern + _TOKEN, re.VERBOSE | re.IGNORECASE).findall

    def split(self, line: str) -> Tokens:
        line = _TAG.sub("", line)
        if _TWO_LETTERS.fullmatch(line):
            line = re.sub(r"(\w)(\w)", r"\1>\2", line)
        texts = self._find(line)
        kinds = list(map(self._kind_of, texts))
        for at, text in enumerate(texts[:-1]):
            kinds[at] = _kind_in_context(text.lower(), kinds, at)
        kept = [text for text, kind in zip(texts, kinds, strict=True) if kind]
        return Tokens("".join(kinds), tuple(kept))

    def _kind_of(self, text: str) -> str:
        """It is "" for a word that says nothing about a move."""
        known = self._kinds.get(text.lower())
        if known:
            return known
        if text[0] in "0123456789":
            return "N" if len(text) < 24 and float(text).is_integer() else ODD_NUMBER
        if text.endswith(">"):
            return "T"
        if len(text) > 1 and text[0] == "<":
            return "R"
        if _FILLER.fullmatch(text.lower()):
            return ""
        return "W" if text[0].isalpha() or len(text) > 1 else text


def is_known_word(word: str) -> bool:
    return word in _KINDS


def _kind_in_context(word: str, kinds: list[str], at: int) -> str:
    """Some words are known only by the kinds around them."""
    kind, following = kinds[at], kinds[at + 1]
    if word in _ROLES and following in ("N", "P", "G") and kind != "P":
        return "G"  # from source A
    if word in ("a", "middle") and following == "D":
        # It describes the disk in "move a disk", but is a peg in "to A disk 1".
        before = "".join(kinds[max(0, at - 2) : at])
        if not re.search("[FTG]:?$", before):
            return ""
    return kind
