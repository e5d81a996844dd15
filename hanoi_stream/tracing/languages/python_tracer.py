"""Runs a Python program, and writes what it prints as the records of `transcript.py`.

    python python_tracer.py RECORDS PROGRAM [ARGS...]

This runs as a script in the program's own process, and imports nothing of the package.

A trace function hears of each call, and notes its arguments before the program can
change them. It does no more than that, since most calls print nothing. When something
is printed, the stack is walked outwards as far as a call that is written already, and
the calls on the way are written.
"""

import atexit
import builtins
import io
import json
import os
import reprlib
import sys
import threading
import time
from collections.abc import Callable
from enum import Enum
from operator import itemgetter
from pathlib import Path
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any, NamedTuple

_UNCHANGING = frozenset({int, str, type(None)})
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_CRASHES: dict[type, str] = {RecursionError: "recursion", EOFError: "input"}
_VARARGS, _VARKEYWORDS = 0x04, 0x08
_RESUMABLE = 0x20 | 0x80 | 0x200  # generators and coroutines
_EAGER_RECORDS = 5000
_FLUSH_SECONDS = 0.02
_LONGEST_TEXT = 81  # one more than is kept, so that a cut shows

_builtin_print = print
_short = reprlib.Repr()
_short.maxlist = _short.maxtuple = _short.maxdeque = 30
_short.maxstring = _short.maxother = _short.maxlong = _LONGEST_TEXT


class Records:
    """Written in batches, and at once at first, since a program may die any time."""

    def __init__(self, path: str) -> None:
        self.pending: list[object] = []
        self.is_eager = True
        self._written = 0
        self._file = io.FileIO(path, "a")
        self._lock = threading.RLock()

    def add(self, *record: object) -> None:
        self.pending.append(record)
        self.flush()

    def flush(self) -> None:
        with self._lock:
            batch = self.pending[:]
            if batch:
                self._file.write(json.dumps(batch).encode() + b"\n")
                del self.pending[: len(batch)]
                self._written += len(batch)
                self.is_eager = self._written < _EAGER_RECORDS

    def flush_while_wanted(self) -> None:
        """Also ends the program if whoever started it has been killed."""
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(_FLUSH_SECONDS)
            self.flush()
        os._exit(1)


class Signature(NamedTuple):
    function: str
    names: tuple[str, ...]
    values_in: Callable[[dict[str, Any]], tuple[object, ...]]


class Described(NamedTuple):
    """An argument that may change later, as it was."""

    text: str


class Tracer:
    def __init__(self, code: CodeType, records: Records) -> None:
        self._records = records
        # By id, since hashing a code object is slow.
        self._signatures = {id(each): _signature(each) for each in _functions_in(code)}
        # By its frame's id, a call's arguments, or its number once it is written. A
        # later frame may get the same id, and then overwrites the entry.
        self._calls: dict[int, tuple[object, ...] | int] = {}
        self._labels: dict[object, int] = {}
        self._written = 0
        self._place = 0, 0

    def on_call(self, frame: FrameType, event: str, argument: object) -> None:
        """The trace function."""
        signature = self._signatures.get(id(frame.f_code))
        if signature is not None:
            values = signature.values_in(frame.f_locals)
            for value in values:
                if type(value) not in _UNCHANGING:
                    values = tuple(map(Described, map(_describe, values)))
                    break
            self._calls[id(frame)] = values
        elif frame.f_code is Tracer.on_text.__code__:
            self._write_text(frame.f_locals["text"], frame)

    def on_text(self, text: str) -> None:
        """Code runs far quicker within the trace function, so that does the work."""
        if sys.gettrace() != self.on_call:
            self._write_text(text, sys._getframe())

    def _write_text(self, text: str, frame: FrameType) -> None:
        pending = self._records.pending
        if not text.isspace():
            place = self._write_calls(frame)
            if place != self._place:
                self._place = place
                pending.append(("at", *place))
        pending.append(text)
        if self._records.is_eager:
            self._records.flush()

    def _write_calls(self, frame: FrameType | None) -> tuple[int, int]:
        """Returns the number of the innermost one, and its line."""
        unwritten = []
        number = line = 0
        while frame:
            signature = self._signatures.get(id(frame.f_code))
            if signature is not None:
                known = self._calls.get(id(frame), ())
                if isinstance(known, int):
                    number, line = known, frame.f_lineno
                    break
                unwritten.append((frame, (signature, known)))
            frame = frame.f_back
        for frame, words in reversed(unwritten):
            label = self._labels.get(words) or self._add_label(*words)
            self._records.pending.append(("call", number, line, label))
            number = self._calls[id(frame)] = self._written = self._written + 1
            line = frame.f_lineno
        return number, line

    def _add_label(self, signature: Signature, values: tuple[object, ...]) -> int:
        function, names, _ = signature
        texts = list(map(_describe, values))
        self._records.pending.append(("label", function, names, texts))
        label = self._labels[signature, values] = len(self._labels) + 1
        return label


class Output(io.TextIOWrapper):
    """Its buffer is still the real one, so bytes written there only lack calls."""

    tracer: Tracer

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            return super().write(text)  # which raises the usual error
        self.tracer.on_text(text)
        return len(text)


def _print(*values: object, **options: Any) -> None:
    """The built-in one writes each value and space apart, which is slow to trace."""
    output = sys.stdout
    if options or not isinstance(output, Output):
        return _builtin_print(*values, **options)
    text = " ".join(map(str, values)) + "\n"
    return output.tracer.on_text(text)


class Input(io.FileIO):
    """Notes each read, and whether the program asks for more than there is."""

    records: Records
    is_hungry = False

    def readinto(self, buffer: Any) -> int | None:
        size = super().readinto(buffer)
        if not self.is_hungry:
            self.is_hungry = not size
            self.records.pending.append(("read", self.is_hungry))
        return size


def _functions_in(code: CodeType) -> list[CodeType]:
    found = [] if code.co_name in _COMPREHENSIONS else [code]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found += _functions_in(constant)
    return found


def _signature(code: CodeType) -> Signature:
    count = code.co_argcount + code.co_kwonlyargcount
    count += bool(code.co_flags & _VARARGS) + bool(code.co_flags & _VARKEYWORDS)
    names = code.co_varnames[:count]
    if names[:1] in (("self",), ("cls",)):
        names = names[1:]
    if len(names) > 1 and not code.co_flags & _RESUMABLE:
        return Signature(code.co_name, names, itemgetter(*names))
    # A generator is called again whenever it goes on, and may have deleted a name.
    return Signature(code.co_name, names, lambda local: tuple(map(local.get, names)))


def _describe(value: object) -> str:
    if isinstance(value, Described):
        return value.text
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    try:
        return _short.repr(value)[:_LONGEST_TEXT]
    except ValueError:  # a number with too many digits
        return "..."


def _note_crash(records: Records, path: str, error: BaseException | None) -> None:
    if error is None or (isinstance(error, SystemExit) and not error.code):
        return
    lines = [0]
    entry: TracebackType | None = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == path:
            lines.append(entry.tb_lineno)
        entry = entry.tb_next
    kind = _CRASHES.get(type(error), "exception")
    # Where the stack runs out is chance. The line that fills it is the cause.
    line = max(set(lines), key=lines.count) if kind == "recursion" else lines[-1]
    records.add("crash", kind, line, f"{type(error).__name__}: {error}".strip(": "))


def _run(records: Records, path: str) -> None:
    try:
        code = compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, why = getattr(error, "lineno", 0), getattr(error, "msg", error)
        records.add("crash", "compile", line or 0, str(why))
        return

    tracer = Output.tracer = Tracer(code, records)
    Input.records = records
    sys.stdout = Output(io.BufferedWriter(io.FileIO(1, "w", closefd=False)), "utf-8")
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Input(0, closefd=False)), "utf-8")
    vars(builtins)["print"] = _print
    program = sys.modules["__main__"] = ModuleType("__main__")
    vars(program).update(__file__=path, __builtins__=builtins)
    sys.path.insert(0, str(Path(path).resolve().parent))

    threading.excepthook = lambda args: _note_crash(records, path, args.exc_value)
    threading.settrace(tracer.on_call)
    sys.settrace(tracer.on_call)
    try:
        exec(code, vars(program))
    except BaseException as error:
        _note_crash(records, path, error)


if __name__ == "__main__":
    _this_module = sys.modules["__main__"]  # the program takes its place there
    _records = Records(sys.argv[1])
    del sys.argv[:2]
    atexit.register(_records.flush)
    threading.Thread(target=_records.flush_while_wanted, daemon=True).start()
    _records.add("begun")
    _run(_records, sys.argv[0])
