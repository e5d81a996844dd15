"""A pass over a whole recording, to say what state it is in."""

from dataclasses import dataclass
from typing import Literal

from hanoi_stream.errors import Damaged
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.recording.frames import Frame, Kind
from hanoi_stream.recording.reader import Recording
from hanoi_stream.stream.log import read_log
from hanoi_stream.stream.progress import Progress, no_progress

_MAX_ELAPSED = 1e30
_QUICK_BYTES = 256 * 10**6


@dataclass(frozen=True)
class Survey:
    """The state of a recording. `last` is its last good frame."""

    last: Frame
    damage: Damaged | None = None

    @property
    def status(self) -> Literal["complete", "unfinished", "damaged"]:
        if self.damage:
            return "damaged"
        if self.last.kind == Kind.END:
            return "complete"
        return "unfinished"


def survey(recording: Recording, progress: Progress = no_progress) -> Survey:
    """Check every frame's checksums and place, without unpacking it."""
    first_step = recording.first.step
    last = recording.first
    while True:
        try:
            with recording.damage_after(last.last_step):
                frame = _frame_after(recording, last)
        except Damaged as damage:
            return Survey(last, damage)
        if frame is None:
            return Survey(last)
        last = frame
        progress(last.last_step - first_step, recording.last.last_step - first_step)


def find_damage(recording: Recording) -> Damaged | None:
    """The damage that a survey finds, in a finished file that is quick to survey."""
    if recording.hello.total is None or recording.index.data_end > _QUICK_BYTES:
        return None
    return survey(recording).damage


def verify(recording: Recording, progress: Progress = no_progress) -> Survey:
    """Also check that every move is legal and follows from the one before."""
    step = first_step = recording.first.step
    try:
        for found in read_log(recording, step):
            if isinstance(found, MoveSpan):
                step = found.last_step
                progress(step - first_step, recording.last.last_step - first_step)
    except Damaged as damage:
        last = recording.index.reaching(step, recording.first, recording.last)
        return Survey(last, damage)
    return survey(recording)


def _frame_after(recording: Recording, last: Frame) -> Frame | None:
    """Return the frame after this one. Raises Damaged."""
    index = recording.index
    if last.kind == Kind.END:
        if last.next_offset < index.data_end:
            raise Damaged("other bytes follow the end")
        return None
    frame = index.at(last.next_offset)
    if frame is None:
        return None
    index.packed(frame)
    in_time = 0 <= last.elapsed <= frame.elapsed < _MAX_ELAPSED
    if frame.step != last.last_step or not in_time:
        raise Damaged("a frame is out of place")
    return frame
