"""What a traced program has printed, and from which calls.

A tracer writes lines of JSON, each a list of these records:

- `["begun"]`: the tracer itself works.
- `["label", function, names, texts]`: a call's words.
- `["call", parent, line, label]`: a call, made at that line of its parent. Calls and
  labels count from 1, and 0 stands for none.
- `["at", call, line]`: the text that follows is printed there.
- A string: printed text.
- `["read", is_hungry]`: the program reads input, and perhaps more than there is.
- `["crash", kind, line, text]`, of the kind compile, recursion, input or exception.
"""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from hanoi_stream.puzzle.calls import MAX_ARGS
from hanoi_stream.wire.programs import clean

_PROMPT_ENDS = ("?", ":", ">", "\uff1f", "\uff1a")


class Label(NamedTuple):
    function: str
    names: tuple[str, ...]
    texts: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(self.texts)})"


Place = tuple[int, int]
"""A call's number, and the line at which it stands."""


class Crash(NamedTuple):
    kind: str
    line: int
    text: str


class Transcript:
    """The output is a row of `pieces`, each printed at one place."""

    def __init__(self) -> None:
        self.has_begun = False
        self.is_hungry = False
        self.crash: Crash | None = None
        self.pieces: list[str] = []
        self.lines = 0
        self._texts: list[str] = []
        self._places: list[Place] = [(0, 0)]
        self._labels: list[Label] = [Label("", (), ())]
        self._calls: list[tuple[int, int, int]] = [(0, 0, 0)]

    def place_of(self, piece: int) -> Place:
        return self._places[piece]

    def caller(self, call: int) -> Place:
        parent, line, _ = self._calls[call]
        return parent, line

    def label(self, call: int) -> Label:
        return self._labels[self._calls[call][2]]

    def outwards(self, place: Place) -> Iterator[Place]:
        """Where each open call stands, innermost first."""
        call, line = place
        while call:
            yield call, line
            call, line, _ = self._calls[call]

    def add(self, line: bytes) -> None:
        for record in json.loads(line):
            if isinstance(record, str):
                self._texts.append(record)
                self.lines += record.count("\n")
            elif record[0] == "at":
                self._end_piece()
                self._places.append((record[1], record[2]))
            elif record[0] == "call":
                self._calls.append((record[1], record[2], record[3]))
            else:
                self._add_other(*record)

    def finish(self, untraced: str) -> None:
        """`untraced` is what reached standard output past the tracer."""
        self._end_piece()
        self._places.append((0, 0))
        self._texts.append(untraced)
        self._end_piece()

    def _end_piece(self) -> None:
        text, self._texts = "".join(self._texts), []
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.pieces.append(text)

    def _end_prompt(self) -> None:
        """Nothing typed ends its line here, and a question may look like a move."""
        lines, newline, prompt = "".join(self._texts).rpartition("\n")
        self._texts = [lines + newline]
        if prompt.strip() and not prompt.rstrip().endswith(_PROMPT_ENDS):
            self._texts.append(prompt + "\n")

    def _add_other(self, kind: str, *values: Any) -> None:
        if kind == "label":
            function, names, texts = values
            names, texts = (
                tuple(map(clean, each[:MAX_ARGS])) for each in (names, texts)
            )
            self._labels.append(Label(clean(function), names, texts))
        elif kind == "crash":
            self.crash = self.crash or Crash(*values)
        elif kind == "read":
            self.is_hungry = values[0]
            self._end_prompt()
        elif kind == "begun":
            self.has_begun = True
