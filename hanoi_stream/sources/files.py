"""A file, or standard input, as a recording or as a move list."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import BinaryIO

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.notation.move_list import MoveList, PuzzleOptions
from hanoi_stream.recording.frames import SIGNATURE
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.list_log import ListLog
from hanoi_stream.stream.log import MoveLog

STDIN = "-"
MAX_TEXT_BYTES = 256 * 10**6
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MSGPACK_HELLO = b"\xa4type\xa5hello"


def read_file(name: str, options: PuzzleOptions) -> Recording | MoveList:
    """The caller closes a Recording. Raises Damaged, or BadRequest for the options."""
    content = open_recording(name) if name.endswith(".hanoi") else _read(name)
    if isinstance(content, Recording):
        _check_puzzle(content, options)
        return content
    try:
        return _read_move_list(content, options)
    except Damaged as error:
        raise Unreadable(f"{title_of(name)}: {error}") from None


def open_recording(name: str) -> Recording:
    """Raises Damaged if the file is anything else."""
    if name != STDIN:
        return Recording(Path(name))
    with _opened(name) as file:
        return _copy_recording(file.read(len(SIGNATURE)), file, title_of(name))


def title_of(name: str) -> str:
    return "standard input" if name == STDIN else name


def open_log(name: str, options: PuzzleOptions, rate: float = 0) -> MoveLog:
    """`rate` gives a move list its delays."""
    content = read_file(name, options)
    if isinstance(content, Recording):
        return content
    return ListLog(content, rate)


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
            yield file
    except OSError as error:
        raise Unreadable(
            f"cannot read {title_of(name)}: {error.strerror}; check the path"
        ) from None


def _read(name: str) -> Recording | bytes:
    """A recording, or else all the file's bytes."""
    with _opened(name) as file:
        data = file.read(len(SIGNATURE))
        status = os.fstat(file.fileno())
        if data == SIGNATURE:
            if name != STDIN and stat.S_ISREG(status.st_mode):
                return Recording(Path(name))
            return _copy_recording(data, file, title_of(name))
        if status.st_size <= MAX_TEXT_BYTES:  # a pipe does not tell its size
            data += file.read(MAX_TEXT_BYTES)
    if max(status.st_size, len(data)) > MAX_TEXT_BYTES:
        limit = f"{MAX_TEXT_BYTES // 10**6} MB"
        raise Unreadable(
            f"{title_of(name)} is over the limit of {limit} for a move list"
        )
    return data


def _copy_recording(start: bytes, rest: BinaryIO, title: str) -> Recording:
    """A recording is read by seeking, so one from a pipe goes to a temporary file."""
    with tempfile.TemporaryFile() as copy:
        copy.write(start)
        if start == SIGNATURE:  # anything else is refused without reading on
            shutil.copyfileobj(rest, copy)
        copy.flush()
        return Recording(FileIO(os.dup(copy.fileno())), name=title)


def _read_move_list(data: bytes, options: PuzzleOptions) -> MoveList:
    # These take a tenth of a second to load, which no other source should pay.
    from charset_normalizer import from_bytes

    from hanoi_stream.notation.meaning import interpret
    from hanoi_stream.notation.reader import read_msgpack, read_text

    if data.startswith(_MSGPACK_HELLO, 1):
        return interpret(read_msgpack(data), options)
    # Arrows look like garbled prose to its statistics, so it gets next to no sample.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS
    ).best()
    if match is None:
        raise Unreadable("it is neither text nor a recording; save it as plain text")
    return interpret(read_text(str(match)), options)


def _check_puzzle(recording: Recording, options: PuzzleOptions) -> None:
    puzzle = recording.hello.puzzle
    if options.names_puzzle and options.puzzle(puzzle.disks) != puzzle:
        recording.close()
        raise Unreadable(
            f"{recording.name} has a puzzle of its own, {puzzle}; "
            "leave out the puzzle options"
        )
