"""A move list that is still being written, as a move log that grows."""

import codecs
import io
import os
import queue
import secrets
import stat
import threading
import time
from typing import NamedTuple

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.puzzle.judge import Claim
from hanoi_stream.puzzle.spans import BLOCK, MoveSpan
from hanoi_stream.recording.frames import SIGNATURE
from hanoi_stream.sources.local import opened, title_of
from hanoi_stream.sources.text import check_encoding
from hanoi_stream.stream.list_log import ListLog
from hanoi_stream.stream.log import delay_at
from hanoi_stream.wire.events import End

_CHUNK = 2**14
_MOST_CHUNKS = 64
_LONGEST_LINE = 2**20
_POLL_SECONDS = 0.05
_QUIET_SECONDS = 1.0


class _Chunk(NamedTuple):
    """No bytes mean the end."""

    data: bytes
    time: float


class FollowedList(ListLog):
    """A pipe's list ends with the pipe. A file's ends once it rests at the goal.

    Without a `rate`, a move's delay is the time by which it came after the one before.
    """

    def __init__(self, name: str, options: PuzzleOptions, rate: float = 0) -> None:
        from hanoi_stream.lists.follower import Follower

        if not options.knows_disks:
            raise BadRequest(
                "--follow needs the puzzle; give --disks, --start or --goal"
            )
        puzzle = options.with_letters(options.named_pegs()).puzzle()
        super().__init__(puzzle, secrets.token_hex(8))
        self._title = title_of(name)
        self._rate = rate
        self._follower = Follower(options)
        self._encoding = check_encoding(options.encoding or "utf-8")
        decoder = codecs.getincrementaldecoder(self._encoding)()
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._partial_line = ""
        self._last_chunk_at = self._last_move_at = time.monotonic()
        self._failure: Unreadable | None = None
        self._chunks: queue.Queue[_Chunk] = queue.Queue(_MOST_CHUNKS)
        self._closed = threading.Event()
        with opened(name) as file:
            descriptor = os.dup(file.fileno())
        self._is_file = stat.S_ISREG(os.fstat(descriptor).st_mode) and name != "-"
        # A read from a pipe cannot be interrupted, so the thread must not hold up an
        # exit.
        threading.Thread(target=self._pump, args=[descriptor], daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def read(self, step: int) -> MoveSpan | End | None:
        if step == self.judge.step and not self.end:
            if self._failure:
                raise self._failure
            try:
                self._take_chunk()
            except UnicodeError:
                why = f"it is not all {self._encoding}; give its --encoding"
                self._failure = Unreadable(f"{self._title}: {why}")
            except Unreadable as error:
                self._failure = Unreadable(f"{self._title}: {error}")
        return super().read(step)

    def _pump(self, descriptor: int) -> None:
        with io.FileIO(descriptor) as file:
            while not self._closed.is_set():
                data = file.read(_CHUNK)
                if not data and self._is_file:
                    self._closed.wait(_POLL_SECONDS)
                    # Wine's C library remembers a file's end until the next seek.
                    file.seek(file.tell())
                    continue
                self._chunks.put(_Chunk(data, time.monotonic()))
                if not data:
                    return

    def _take_chunk(self) -> None:
        if not self._chunks.empty():
            chunk = self._chunks.get()
        elif self._is_file and self._rests_at_goal():
            chunk = _Chunk(b"", time.monotonic())
        else:
            return
        if chunk.data.startswith(SIGNATURE):
            raise Unreadable("it is a recording; name its file, and leave out --follow")
        self._last_chunk_at = chunk.time
        text = self._partial_line + self._decoder.decode(
            chunk.data, final=not chunk.data
        )
        if not chunk.data:
            self._add(self._follower.feed(text) + self._follower.finish(), chunk.time)
            self.finish()
            return
        lines, newline, self._partial_line = text.rpartition("\n")
        if newline:
            self._add(self._follower.feed(lines + newline), chunk.time)
        if len(self._partial_line) > _LONGEST_LINE:
            raise Unreadable(
                "a list that is read as it comes takes lines of up to 1 MiB"
            )

    def _rests_at_goal(self) -> bool:
        is_quiet = time.monotonic() > self._last_chunk_at + _QUIET_SECONDS
        return is_quiet and self.judge.pegs == self.hello.goal

    def _add(self, claims: list[Claim], now: float) -> None:
        if not claims:
            return
        waited, self._last_move_at = now - self._last_move_at, now
        self.add(claims[:1], delay_at(self._rate) or waited)
        for first in range(1, len(claims), BLOCK):
            if not self.end:
                self.add(claims[first : first + BLOCK], delay_at(self._rate))
