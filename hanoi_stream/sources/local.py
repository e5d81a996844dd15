"""A file, or standard input, as a recording or as a move list."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BufferedReader, FileIO
from itertools import chain, islice
from pathlib import Path

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.lists.move_list import MoveList
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.lists.pieces import pieces_of
from hanoi_stream.recording.frames import SIGNATURE
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.text import as_text, guessed_encoding
from hanoi_stream.stream.list_log import ListLog
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.wire.codec import Fields, to_json, unpack_stream

STDIN = "-"
_PROGRAMS = (".py", ".java", ".c", ".cc", ".cpp", ".cs", ".js", ".mjs")
_MSGPACK_HELLO = b"\xa4type\xa5hello"


def read_file(name: str, options: PuzzleOptions) -> Recording | MoveList:
    """Return a file as a Recording or as a MoveList.

    The caller closes a Recording. Raises Damaged, or BadRequest for the options.
    """
    if name.endswith(".hanoi"):
        return _checked(open_recording(name), options)
    with opened(name) as file:
        start = file.read(len(SIGNATURE))
        if start != SIGNATURE:
            try:
                return _read_move_list(name, start, file, options)
            except Damaged as error:
                raise _unreadable(name, error) from error
        if name != STDIN and file.seekable():
            return _checked(Recording(Path(name)), options)
        return _checked(_copy_recording(start, file, title_of(name)), options)


def open_recording(name: str) -> Recording:
    """Open a recording. Raises Damaged if the file is anything else."""
    if name != STDIN:
        return Recording(Path(name))
    with opened(name) as file:
        return _copy_recording(file.read(len(SIGNATURE)), file, title_of(name))


def title_of(name: str) -> str:
    return "standard input" if name == STDIN else name


def open_log(name: str, options: PuzzleOptions, rate: float = 0) -> MoveLog:
    """Open a recording or move list as a log. `rate` gives a list its delays."""
    content = read_file(name, options)
    if isinstance(content, Recording):
        return content
    return ListLog.of(content, rate)


@contextmanager
def opened(name: str) -> Iterator[BufferedReader]:
    try:
        with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
            yield file
    except OSError as error:
        raise Unreadable(
            f"cannot read {title_of(name)}: {error.strerror}; check the path",
            "missing",
        ) from None


def _copy_recording(start: bytes, rest: BufferedReader, title: str) -> Recording:
    """Open a recording from a pipe, by way of a temporary file that can seek."""
    with tempfile.TemporaryFile() as copy:
        copy.write(start)
        if start == SIGNATURE:  # anything else is refused without reading on
            shutil.copyfileobj(rest, copy)
        copy.flush()
        return Recording(FileIO(os.dup(copy.fileno())), name=title)


def _read_move_list(
    name: str, start: bytes, rest: BufferedReader, options: PuzzleOptions
) -> MoveList:
    # The list reader takes a while to load, which no other source should pay.
    from hanoi_stream.lists.answer import read_list
    from hanoi_stream.lists.passages import has_code

    if start.startswith(_MSGPACK_HELLO, 1):
        events = unpack_stream(chain([start], iter(partial(rest.read, 2**16), b"")))
        return read_list(_as_json_lines(events), options)
    with as_text(start, rest, options.encoding) as text:
        pieces = pieces_of(text)
        first = next(pieces, "")
        # A program may well hold a list that looks like moves.
        if _is_program(name) and has_code(first) and not options.pattern:
            raise Unreadable("it holds code, which is never run here", "no-moves")
        moves = read_list(chain([first], pieces), options)
        moves.assumed += guessed_encoding(text, options.encoding)
        return moves


def _is_program(name: str) -> bool:
    return name.lower().endswith(_PROGRAMS)


def _unreadable(name: str, cause: Damaged) -> Unreadable:
    problem = cause.problem if isinstance(cause, Unreadable) else "bad-line"
    if _is_program(name):
        advice = f"if {name} is a program, run it with `hanoi-stream trace`"
        return Unreadable(f"{advice}; read as a list of moves, {cause}", problem)
    return Unreadable(f"{title_of(name)}: {cause}", problem)


def _as_json_lines(events: Iterator[Fields]) -> Iterator[str]:
    """Each event counts as a line."""
    while some := list(islice(events, 1000)):
        try:
            yield "".join(to_json(event) + "\n" for event in some)
        except (TypeError, ValueError, RecursionError):
            raise Unreadable("one of its events is no move") from None


def _checked(recording: Recording, options: PuzzleOptions) -> Recording:
    puzzle = recording.hello.puzzle
    with ExitStack() as on_failure:
        on_failure.callback(recording.close)
        if options.names_puzzle and options.puzzle(puzzle.disks) != puzzle:
            raise Unreadable(
                f"{recording.name} has a puzzle of its own, {puzzle}; "
                "leave out the puzzle options",
                "other-puzzle",
            )
        on_failure.pop_all()
    return recording
