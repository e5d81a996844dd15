"""The bytes of a recording. docs/recording-format.md describes them.

A file is a preamble and then frames: `hello`, moves, `end`. Each frame is a header, which zstd
skips, and a zstd frame of msgpack events. The headers are the index. Each has a checksum of its own
that covers its offset, so one can be found from any byte, and a seek is a bisection of the file.

A frame that runs past the end of the file is a torn tail. Any other fault is damage.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import zstandard

from hanoi_stream.errors import Damaged, Unreadable

VERSION = 1
SIGNATURE = struct.pack("<II", 0x184D2A50, 8) + b"HANOI\0"
PREAMBLE = SIGNATURE + struct.pack("<H", VERSION)
FRAME_MOVES = 4096
MAX_FRAME_BYTES = 4 * 2**20

_FIELDS = struct.Struct("<BIQIdI")
_MARK = struct.pack("<II", 0x184D2A51, _FIELDS.size + 4)
_HEADER_BYTES = len(_MARK) + _FIELDS.size + 4
_SCAN_BYTES = 2**16


class Kind(IntEnum):
    HELLO = 0
    MOVES = 1
    END = 2


class Frame(NamedTuple):
    """A header, at `offset`: the `moves` moves after `step`, which end `elapsed` seconds in."""

    offset: int
    kind: int
    length: int
    step: int
    moves: int
    elapsed: float
    checksum: int

    @property
    def last_step(self) -> int:
        return self.step + self.moves

    @property
    def next_offset(self) -> int:
        return self.offset + _HEADER_BYTES + self.length


def encode_frame(
    offset: int, kind: Kind, step: int, moves: int, elapsed: float, packed: bytes
) -> bytes:
    fields = _FIELDS.pack(kind, len(packed), step, moves, elapsed, zlib.crc32(packed))
    return _MARK + fields + _seal(offset, fields) + packed


def _seal(offset: int, fields: bytes) -> bytes:
    return zlib.crc32(offset.to_bytes(8, "little") + fields).to_bytes(4, "little")


class Frames:
    """Finds and reads the frames of an open file, which may be growing."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def first(self, name: str) -> Frame | None:
        """The `hello` frame, or None if the file stops before that is whole. Raises Unreadable, Damaged."""
        preamble = os.pread(self._descriptor, len(PREAMBLE), 0)
        if PREAMBLE.startswith(preamble):
            return self.at(len(PREAMBLE))
        if preamble.startswith(SIGNATURE):
            version = int.from_bytes(preamble[len(SIGNATURE) :], "little")
            raise Unreadable(
                f"{name} has recording format {version}, and this release reads up to {VERSION}; "
                "upgrade hanoi-stream"
            )
        raise Unreadable(
            f"{name} is not a recording; make one with `hanoi-stream record`"
        )

    def at(self, offset: int) -> Frame | None:
        """The frame at `offset`, or None if the file stops before it is whole. Raises Damaged."""
        header = os.pread(self._descriptor, _HEADER_BYTES, offset)
        if len(header) < _HEADER_BYTES:
            return None
        if (frame := _parse(offset, header)) is None:
            raise Damaged("a frame's header fails its checksum")
        return frame if frame.next_offset <= self.size else None

    def last(self, first: Frame) -> Frame:
        """The last whole frame, found from the end."""
        size = stop = self.size
        while stop > first.offset:
            start = max(first.offset, stop - _SCAN_BYTES)
            if whole := [
                frame for frame in self._scan(start, stop) if frame.next_offset <= size
            ]:
                return whole[-1]
            stop = start
        return first

    def holding(self, step: int, first: Frame, last: Frame) -> Frame:
        """The last sound frame that starts before `step`."""
        found, stop = first, last.next_offset
        while (start := found.next_offset) < stop:
            middle = (start + stop) // 2 if stop - start > _SCAN_BYTES else start
            frame = next(self._scan(middle, stop), None)
            if frame is not None and frame.step < step:
                found = frame
            else:
                stop = middle
        return found

    def packed(self, frame: Frame) -> bytes:
        if frame.length > MAX_FRAME_BYTES:
            raise Damaged(
                f"a frame is larger than the limit of {MAX_FRAME_BYTES >> 20} MiB"
            )
        packed = os.pread(self._descriptor, frame.length, frame.offset + _HEADER_BYTES)
        if zlib.crc32(packed) != frame.checksum:
            raise Damaged("a frame fails its checksum")
        return packed

    def events(self, frame: Frame) -> bytes:
        packed = self.packed(frame)
        try:
            if not 0 < zstandard.frame_content_size(packed) <= MAX_FRAME_BYTES:
                raise Damaged(
                    f"a frame does not unpack within the limit of {MAX_FRAME_BYTES >> 20} MiB"
                )
            return zstandard.ZstdDecompressor().decompress(
                packed, allow_extra_data=False
            )
        except zstandard.ZstdError:
            raise Damaged("a frame is not valid zstd") from None

    def _scan(self, start: int, stop: int) -> Iterator[Frame]:
        """Sound headers that begin between two offsets."""
        for base in range(start, stop, _SCAN_BYTES):
            width = min(_SCAN_BYTES, stop - base)
            data = os.pread(self._descriptor, width + _HEADER_BYTES, base)
            at = -1
            while 0 <= (at := data.find(_MARK, at + 1)) < width:
                if frame := _parse(base + at, data[at : at + _HEADER_BYTES]):
                    yield frame


def _parse(offset: int, header: bytes) -> Frame | None:
    fields = header[len(_MARK) : -4]
    if len(header) < _HEADER_BYTES or header != _MARK + fields + _seal(offset, fields):
        return None
    return Frame(offset, *_FIELDS.unpack(fields))
