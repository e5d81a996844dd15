"""A file, or standard input, as a recording or as a move list."""

import os
from pathlib import Path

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
    title = "standard input" if name == STDIN else name
    if name.endswith(".hanoi"):
        return _open_recording(name, title, options)
    data = _read_unless_recording(name, title)
    if data is None:
        return _open_recording(name, title, options)
    try:
        return _read_move_list(data, options)
    except Damaged as error:
        raise Unreadable(f"{title}: {error}") from None


def open_log(name: str, options: PuzzleOptions, rate: float = 0) -> MoveLog:
    """`rate` gives a move list its delays."""
    content = read_file(name, options)
    if isinstance(content, Recording):
        return content
    return ListLog(content, rate)


def _read_unless_recording(name: str, title: str) -> bytes | None:
    too_long = Unreadable(
        f"{title} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for a move list"
    )
    try:
        with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
            data = file.read(len(SIGNATURE))
            if data == SIGNATURE:
                return None
            if os.fstat(file.fileno()).st_size > MAX_TEXT_BYTES:
                raise too_long
            data += file.read(MAX_TEXT_BYTES)
    except OSError as error:
        raise Unreadable(
            f"cannot read {title}: {error.strerror}; check the path"
        ) from None
    if len(data) > MAX_TEXT_BYTES:  # a pipe does not tell its size beforehand
        raise too_long
    return data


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


def _open_recording(name: str, title: str, options: PuzzleOptions) -> Recording:
    recording = Recording(Path("/dev/stdin" if name == STDIN else name), name=title)
    puzzle = recording.hello.puzzle
    if options.names_puzzle and options.puzzle(puzzle.disks) != puzzle:
        recording.close()
        raise Unreadable(
            f"{title} has a puzzle of its own, {puzzle}; leave out the puzzle options"
        )
    return recording
