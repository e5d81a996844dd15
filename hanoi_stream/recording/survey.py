"""A pass over a whole recording, to say what state it is in."""

from dataclasses import dataclass
from typing import Literal

from hanoi_stream.errors import Damaged
from hanoi_stream.recording.frames import Frame, Kind
from hanoi_stream.recording.reader import Recording
from hanoi_stream.stream.progress import Progress, no_progress
from hanoi_stream.wire.events import End
from hanoi_stream.wire.runs import last_step


@dataclass(frozen=True)
class Survey:
    """`last` is the last good frame."""

    last: Frame
    damage: Damaged | None = None

    @property
    def status(self) -> Literal["complete", "unfinished", "damaged"]:
        return (
            "damaged"
            if self.damage
            else "complete"
            if self.last.kind == Kind.END
            else "unfinished"
        )


def survey(recording: Recording, progress: Progress = no_progress) -> Survey:
    """Check every frame's checksums and place, without unpacking it."""
    frames, first = recording.frames, recording.first
    last = first
    try:
        while last.kind != Kind.END:
            with recording.damage_after(last.last_step):
                if (frame := frames.at(last.next_offset)) is None:
                    return Survey(last)
                frames.packed(frame)
                if (
                    frame.step != last.last_step
                    or not 0 <= last.elapsed <= frame.elapsed < 1e30
                ):
                    raise Damaged("a frame is out of place")
            last = frame
            progress(last.last_step - first.step, recording.last.last_step - first.step)
        if last.next_offset < frames.size:
            with recording.damage_after(last.last_step):
                raise Damaged("other bytes follow the end")
    except Damaged as damage:
        return Survey(last, damage)
    return Survey(last)


def verify(recording: Recording, progress: Progress = no_progress) -> Survey:
    """Also check that every move is legal and follows from the one before."""
    step = first = recording.first.step
    try:
        for item in recording.read(first):
            if item is not None and not isinstance(item, End):
                step = last_step(item)
                progress(step - first, recording.last.last_step - first)
    except Damaged as damage:
        return Survey(
            recording.frames.holding(step, recording.first, recording.last), damage
        )
    return survey(recording)
