"""A recording as a track. It hands out the moves in the file, checked, and never makes one up."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from hanoi_stream.errors import Damaged, Unreadable
from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.puzzle.solver import check_step
from hanoi_stream.recording.frames import FRAME_MOVES, Frame, Frames, Kind
from hanoi_stream.recording.lock import is_locked
from hanoi_stream.stream.track import Reading
from hanoi_stream.wire.codec import decode
from hanoi_stream.wire.events import End, read_end, read_hello
from hanoi_stream.wire.referee import Validator
from hanoi_stream.wire.runs import EncodedRun, last_step, pegs_after, runs_after


class Headless(Unreadable):
    """The file stops before its `hello` is whole, so it holds nothing that could be lost."""


class Recording:
    """An open recording. With `follow`, reading waits for more while a writer holds the file.

    Opening raises Unreadable or Damaged. Reading raises Damaged when it comes to the damage.
    """

    def __init__(
        self, path: Path, *, name: str | None = None, follow: bool = False
    ) -> None:
        self.name = name or str(path)
        self._follow = follow
        self._recent: tuple[Frame, list[EncodedRun]] | None = None
        try:
            # Without O_NONBLOCK, opening a named pipe would hang.
            self._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        except OSError as error:
            raise Unreadable(
                f"cannot read {self.name}: {error.strerror}; check the path"
            ) from None
        try:
            self._read_ends()
        except BaseException:
            self.close()
            raise

    def _read_ends(self) -> None:
        if not stat.S_ISREG(os.fstat(self._descriptor).st_mode):
            raise Unreadable(
                f"{self.name} is not a plain file; name a recording on disk"
            )
        self.frames = Frames(self._descriptor)
        try:
            first = self.frames.first(self.name)
            if first is None:
                raise Headless(
                    f"{self.name} stops before its first event; record it again"
                )
            hello = read_hello(decode(self.frames.events(first)))
            if (first.kind, first.step, first.moves) != (Kind.HELLO, hello.step, 0):
                raise Damaged("the index does not match the hello")
        except Unreadable:
            raise
        except Damaged as error:
            raise Damaged(
                f"{self.name} is damaged at its start ({error}); record it again"
            ) from None
        growing = self._growing()
        self.first, self.last = first, self.frames.last(first)
        total = (
            None
            if growing and self.last.kind != Kind.END
            else max(hello.step, self.last.last_step)
        )
        self.hello = replace(hello, first=hello.step, total=total, live=False)

    def close(self) -> None:
        os.close(self._descriptor)

    def pegs_at(self, step: int) -> Pegs:
        if step == self.hello.first:
            return self.hello.pegs
        check_step("since", step, self.hello.first, self.last.last_step)
        frame = self._holding(step)
        with self.damage_after(
            frame.step if step <= frame.last_step else frame.last_step
        ):
            for run in self._runs(frame) if frame.kind == Kind.MOVES else ():
                if step <= last_step(run):
                    return pegs_after(run.cut(run.step, step))
            raise Damaged("a frame is missing")

    def read(self, since: int) -> Reading:
        frame = self._holding(since)
        pegs = self.hello.pegs
        if frame.kind == Kind.MOVES:
            with self.damage_after(frame.step):
                runs = self._runs(frame)
            pegs = pegs_after(runs[-1])
            yield from runs_after(runs, since)
        referee = Validator(self.hello.puzzle, frame.last_step, pegs)
        while True:
            with self.damage_after(frame.last_step):
                following = self.frames.at(frame.next_offset)
                growing = following is None and self._growing()
                # The writer may have finished between those two looks.
                following = following or self.frames.at(frame.next_offset)
                items = self._admit(following, referee) if following else []
            if following:
                yield from items
                if following.kind == Kind.END:
                    return
                frame = following
            elif growing:
                yield None
            else:
                yield End(frame.last_step, "unfinished")
                return

    @contextmanager
    def damage_after(self, step: int) -> Iterator[None]:
        try:
            yield
        except Damaged as error:
            remedy = f"the moves up to there are good: copy them out with --limit {step - self.hello.first}"
            raise Damaged(
                f"{self.name} is damaged after step {step} ({error}); {remedy}"
            ) from None

    def _growing(self) -> bool:
        return self._follow and is_locked(self._descriptor)

    def _holding(self, step: int) -> Frame:
        if self._recent and self._recent[0].step < step <= self._recent[0].last_step:
            return self._recent[0]
        return (
            self.frames.holding(step, self.first, self.last)
            if step > self.first.step
            else self.first
        )

    def _runs(self, frame: Frame) -> list[EncodedRun]:
        """A broadcast reads a few moves at a time, so the frame in hand is kept."""
        if self._recent and self._recent[0] == frame:
            return self._recent[1]
        return self._admit_moves(frame, Validator(self.hello.puzzle, frame.step, None))

    def _admit(self, frame: Frame, referee: Validator) -> list[EncodedRun] | list[End]:
        if frame.kind != Kind.END:
            return self._admit_moves(frame, referee)
        if (frame.step, frame.moves) != (referee.step, 0):
            raise Damaged("the index does not match the end")
        end = referee.admit_end(read_end(decode(self.frames.events(frame))))
        # The limit was the recorder's; to a reader the recording simply stops.
        return [replace(end, reason="stopped") if end.reason == "limit" else end]

    def _admit_moves(self, frame: Frame, referee: Validator) -> list[EncodedRun]:
        if (
            frame.kind != Kind.MOVES
            or frame.step != referee.step
            or not 0 < frame.moves <= FRAME_MOVES
        ):
            raise Damaged("a frame is out of place")
        runs = referee.admit(self.frames.events(frame))
        if referee.step != frame.last_step:
            raise Damaged("the index does not match the moves")
        self._recent = frame, runs
        return runs
