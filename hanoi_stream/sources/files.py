"""A file, or standard input, as a recording or as a move list."""

import os
from pathlib import Path

from hanoi_stream.errors import BadRequest, Damaged, NotFound, Unreadable
from hanoi_stream.live.timeline import Broadcast
from hanoi_stream.notation.move_list import MoveList, PuzzleOptions
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.recording.frames import SIGNATURE
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.list_track import ListLog
from hanoi_stream.stream.track import MoveLog

STDIN = "-"
MAX_TEXT_BYTES = 256 * 10**6
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MSGPACK_HELLO = b"\xa4type\xa5hello"


def read_file(name: str, given: PuzzleOptions) -> Recording | MoveList:
    """The caller closes a Recording. Raises Unreadable, Damaged, or BadRequest for what was given."""
    title = "standard input" if name == STDIN else name
    data = None if name.endswith(".hanoi") else _read_unless_recording(name, title)
    if data is None:
        return _recording(name, given)
    try:
        return _move_list(data, given)
    except Damaged as error:
        raise Unreadable(f"{title}: {error}") from None


def open_file(name: str, given: PuzzleOptions, rate: float = 0) -> MoveLog:
    """`rate` gives a move list its delays."""
    content = read_file(name, given)
    return content if isinstance(content, Recording) else ListLog(content, rate)


def guesses_about(track: MoveLog) -> list[str]:
    return track.assumed if isinstance(track, ListLog) else []


def open_broadcast(broadcast: Broadcast, puzzle: Puzzle) -> MoveLog:
    """Open a stored session's file again. Subscribers see these errors, so they name no folder."""
    path = Path(broadcast.path)
    remedy = "put it back and restart the server, or delete the session"
    gone = NotFound(
        f"this session plays {path.name}, which cannot be read any more; {remedy}"
    )
    if not path.is_file():
        raise gone
    try:
        track = open_file(
            str(path),
            PuzzleOptions(None, puzzle.start, puzzle.goal, broadcast.first_peg),
        )
    except (Damaged, BadRequest):
        raise gone from None
    if track.hello.id != broadcast.id:
        track.close()
        raise NotFound(
            f"this session plays {path.name}, which holds another run now; {remedy}"
        )
    return track


def _read_unless_recording(name: str, title: str) -> bytes | None:
    try:
        with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
            data = file.read(len(SIGNATURE))
            if data == SIGNATURE:
                return None
            size = os.fstat(file.fileno()).st_size  # a pipe's is 0
            data += file.read(MAX_TEXT_BYTES) if size <= MAX_TEXT_BYTES else b""
    except OSError as error:
        raise Unreadable(
            f"cannot read {title}: {error.strerror}; check the path"
        ) from None
    if max(size, len(data)) > MAX_TEXT_BYTES:
        raise Unreadable(
            f"{title} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for a move list"
        )
    return data


def _move_list(data: bytes, given: PuzzleOptions) -> MoveList:
    # These take a tenth of a second to load, which no other source should pay.
    from charset_normalizer import from_bytes

    from hanoi_stream.notation.meaning import interpret
    from hanoi_stream.notation.reader import read_msgpack, read_text

    if data.startswith(_MSGPACK_HELLO, 1):
        return interpret(read_msgpack(data), given)
    # Arrows look like garbled prose to its statistics, so it gets next to no sample to judge by.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS
    ).best()
    if match is None:
        raise Unreadable("it is neither text nor a recording; save it as plain text")
    return interpret(read_text(str(match)), given)


def _recording(name: str, given: PuzzleOptions) -> Recording:
    recording = (
        Recording(Path("/dev/stdin"), name="standard input")
        if name == STDIN
        else Recording(Path(name))
    )
    puzzle = recording.hello.puzzle
    if given.names_puzzle and given.puzzle(puzzle.disks) != puzzle:
        recording.close()
        raise Unreadable(
            f"{recording.name} has a puzzle of its own, {puzzle}; leave out the puzzle options"
        )
    return recording
