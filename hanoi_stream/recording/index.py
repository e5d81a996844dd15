"""Finding the frames of an open recording.

The headers are the index: a seek is a bisection of the file, which looks for the next
header from each midpoint.

Telling a torn tail from damage matters, because resuming cuts a torn tail away. A crash
leaves a file that stops in mid-frame. A power cut may leave one that goes on in zeros,
since the new size can reach the disk before the new bytes. So a bad frame is torn if
nothing but zeros lies between some point inside it and the end of the file. Any other
fault is damage.
"""

import os
import zlib
from collections.abc import Iterator
from io import FileIO

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.host.files import allocated_size
from hanoi_stream.recording.frames import (
    HEADER_BYTES,
    HEADER_MARK,
    MAX_FRAME_BYTES,
    PREAMBLE,
    SIGNATURE,
    VERSION,
    Frame,
    parse_header,
)

_CHUNK = 2**16


class TooNew(Unreadable):
    """The file is of a later format than this release knows."""


def file_version(status: os.stat_result) -> object:
    """Return a value that stays equal until the file is changed or replaced."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode


class FrameIndex:
    """Finds a file's frames, as far as it reached at the last `refresh`.

    `data_end` is the offset after its last byte that is not zero.
    """

    def __init__(self, file: FileIO) -> None:
        self.size = 0
        self.data_end = 0
        self._file = file
        self.version: object = None
        self.refresh()

    def refresh(self) -> None:
        status = os.fstat(self._file.fileno())
        if file_version(status) != self.version:
            self.size, self.version = status.st_size, file_version(status)
            self.data_end = self._find_data_end()

    def first(self, name: str) -> Frame | None:
        """The `hello` frame, or None if it is torn. Raises Unreadable or Damaged."""
        preamble = self.read(0, min(len(PREAMBLE), self.data_end))
        if PREAMBLE.startswith(preamble):
            return self.at(len(PREAMBLE))
        if not preamble.startswith(SIGNATURE):
            raise Unreadable(
                f"{name} is not a recording; make one with `hanoi-stream record`"
            )
        version = int.from_bytes(preamble[len(SIGNATURE) :], "little")
        raise TooNew(
            f"{name} has recording format {version}, "
            f"and this release reads up to {VERSION}; upgrade hanoi-stream"
        )

    def at(self, offset: int) -> Frame | None:
        """The frame at `offset`, or None if it is torn or absent. Raises Damaged."""
        frame = parse_header(offset, self.read(offset, HEADER_BYTES))
        if frame is None and offset + HEADER_BYTES <= self.data_end:
            raise Damaged("a frame's header fails its checksum")
        if frame is None or self._is_torn(frame):
            return None
        return frame

    def last(self, first: Frame) -> Frame:
        """The last frame that is not torn, found from the end."""
        for stop in range(self.data_end, first.offset, -_CHUNK):
            frames = list(self._scan(max(first.offset, stop - _CHUNK), stop))
            for frame in reversed(frames):
                if not self._is_torn(frame):
                    return frame
        return first

    def reaching(self, step: int, first: Frame, last: Frame) -> Frame:
        """The last frame with a sound header that starts before `step`, or `first`."""
        found, stop = first, last.next_offset
        while stop - found.next_offset > _CHUNK:
            middle = (found.next_offset + stop) // 2
            # No frame is longer than this, so beyond it there is only damage.
            farthest = min(stop, middle + HEADER_BYTES + MAX_FRAME_BYTES)
            frame = next(self._scan(middle, farthest), None)
            if frame is not None and frame.step < step:
                found = frame
            else:
                stop = middle
        for frame in self._scan(found.next_offset, stop):
            if frame.step >= step:
                break
            found = frame
        return found

    def packed(self, frame: Frame) -> bytes:
        """The frame's compressed events. Raises Damaged."""
        if frame.length > MAX_FRAME_BYTES:
            limit = f"{MAX_FRAME_BYTES >> 20} MiB"
            raise Damaged(f"a frame is larger than the limit of {limit}")
        packed = self.read(frame.offset + HEADER_BYTES, frame.length)
        if zlib.crc32(packed) != frame.checksum:
            raise Damaged("a frame fails its checksum")
        return packed

    def _is_torn(self, frame: Frame) -> bool:
        if frame.next_offset <= self.data_end:
            return False
        if frame.next_offset > self.size:
            return True
        # A sound frame can end in zeros too.
        try:
            self.packed(frame)
        except Damaged:
            return True
        return False

    def _find_data_end(self) -> int:
        for stop in range(min(self.size, allocated_size(self._file)), 0, -_CHUNK):
            start = max(0, stop - _CHUNK)
            chunk = self.read(start, stop - start)
            if chunk != bytes(len(chunk)):
                return start + len(chunk.rstrip(b"\0"))
        return 0

    def _scan(self, start: int, stop: int) -> Iterator[Frame]:
        """The sound headers that begin between two offsets."""
        for base in range(start, stop, _CHUNK):
            width = min(_CHUNK, stop - base)
            chunk = self.read(base, width + HEADER_BYTES)
            at = chunk.find(HEADER_MARK)
            while 0 <= at < width:
                frame = parse_header(base + at, chunk[at : at + HEADER_BYTES])
                if frame:
                    yield frame
                at = chunk.find(HEADER_MARK, at + 1)

    def read(self, offset: int, length: int) -> bytes:
        """Return the file's bytes as they are. Raises Damaged."""
        try:
            self._file.seek(offset)
            return self._file.read(length)
        except OSError as error:
            raise Damaged(f"the disk cannot read it: {error.strerror}") from error
