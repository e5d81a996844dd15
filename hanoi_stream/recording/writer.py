"""Appends frames to a recording. Whenever it dies, what it leaves is a valid file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import zstandard

from hanoi_stream.errors import Exists, Unavailable
from hanoi_stream.recording.frames import (
    FRAME_MOVES,
    PREAMBLE,
    Frame,
    Kind,
    encode_frame,
)
from hanoi_stream.recording.lock import lock
from hanoi_stream.wire.codec import pack
from hanoi_stream.wire.events import End, Hello, end_fields, hello_fields
from hanoi_stream.wire.runs import Run, last_step


class Writer:
    """Holds a file's lock from `claim` or `begin` until `close`. Failed writes raise Unavailable."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.step = 0
        self._descriptor = -1
        self._offset = 0
        self._elapsed = 0.0
        self._pending: list[bytes] = []
        self._pending_moves = 0
        self._synced = 0
        self._failure: Unavailable | None = None
        self._compress = zstandard.ZstdCompressor(level=3, write_checksum=True).compress

    async def claim(self, flags: int = 0) -> None:
        """Lock the file as it is, changing nothing. Raises Exists if it has another writer."""
        with self._reporting():
            self._descriptor = os.open(
                self.path, os.O_WRONLY | os.O_NONBLOCK | flags, 0o666
            )
        if not await lock(self._descriptor):
            raise Exists(
                f"another recorder is writing {self.path}; stop it, or choose another file"
            )

    async def begin(self, hello: Hello) -> None:
        """Start a new file, in place of the claimed one if there is one."""
        with self._reporting():
            if self._descriptor >= 0:
                # A new inode, so that whoever is reading the old recording can finish it.
                self.path.unlink()
                self.close()
            self.path.parent.mkdir(parents=True, exist_ok=True)
        await self.claim(os.O_CREAT | os.O_EXCL)
        self.step = hello.step
        self._write(PREAMBLE)
        self._write_frame(Kind.HELLO, 0, pack(hello_fields(hello)))

    def go_on_after(self, frame: Frame) -> None:
        """Drop the claimed file's torn tail, which starts after `frame`."""
        self._offset, self.step, self._elapsed = (
            frame.next_offset,
            frame.last_step,
            frame.elapsed,
        )
        with self._reporting():
            os.ftruncate(self._descriptor, self._offset)

    def add(self, block: Run) -> None:
        if self._pending_moves + block.count > FRAME_MOVES:
            self.flush()
        self._pending.append(block.encoded())
        self._pending_moves += block.count
        self._elapsed += block.count * block.delay
        self.step = last_step(block)

    def flush(self) -> None:
        events, moves = b"".join(self._pending), self._pending_moves
        self._pending, self._pending_moves = [], 0
        if moves:
            self._write_frame(Kind.MOVES, moves, events)

    def finish(self, end: End) -> None:
        self.flush()
        self._write_frame(Kind.END, 0, pack(end_fields(end)))

    def sync(self) -> None:
        """Blocks until the disk has it all, so call it in a thread."""
        if (offset := self._offset) != self._synced:
            with self._reporting():
                os.fsync(self._descriptor)
            self._synced = offset

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def _write_frame(self, kind: Kind, moves: int, events: bytes) -> None:
        packed = self._compress(events)
        self._write(
            encode_frame(
                self._offset, kind, self.step - moves, moves, self._elapsed, packed
            )
        )

    def _write(self, data: bytes) -> None:
        with self._reporting():
            while data:
                written = os.pwrite(self._descriptor, data, self._offset)
                self._offset += written
                data = data[written:]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        # A frame written after a torn one would turn a tail that can be resumed into damage.
        if self._failure:
            raise self._failure
        try:
            yield
        except OSError as error:
            remedy = (
                "mend that, then go on with --resume"
                if self._offset
                else "mend that, or write elsewhere"
            )
            self._failure = Unavailable(
                f"cannot write {self.path}: {error.strerror}; {remedy}"
            )
            raise self._failure from error
