"""The calls that are open at a move, and what happens to them between two moves.

A frame is one open call, of the textbook solve or of a traced program. Its twin is
web/calls/frames.js.
"""

from typing import Literal, NamedTuple

from hanoi_stream.puzzle.calls import ProgramCall
from hanoi_stream.puzzle.plan import Call, LoneMove
from hanoi_stream.puzzle.rules import Move
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.wire.events import End, Hello

Frame = Call | ProgramCall


class Moment(NamedTuple):
    """`frame` has just been called, or has just returned. `frames` are open."""

    kind: Literal["call", "return"]
    frame: Frame
    frames: list[Frame]


def frames_at(hello: Hello, event: Move | End | None) -> list[Frame] | None:
    """Return the open calls, outermost first, or None if they are not known."""
    if event is None:
        return None
    if event.calls is not None:
        return list(event.calls)
    if isinstance(event, End) or hello.program:
        return None
    calls = solution_of(hello.puzzle).calls_behind(event)
    if calls is None:
        return None
    return [call for call in calls if not isinstance(call, LoneMove)]


def moments_between(
    hello: Hello, step: int, move: Move | None, following: Move | End | None
) -> list[Moment]:
    """The returns and then the calls, from `move` at `step` to what follows it."""
    before = frames_at(hello, move)
    after = frames_at(hello, following)
    if before is None:
        before = _opened_before(step, after or [])
    if after is None:
        after = _left_open(hello, before, following)

    shared = 0
    for earlier, later in zip(before, after, strict=False):
        if _identity(earlier) != _identity(later):
            break
        shared += 1
    returns = [
        Moment("return", before[depth], before[:depth])
        for depth in reversed(range(shared, len(before)))
    ]
    calls = [
        Moment("call", after[depth], after[: depth + 1])
        for depth in range(shared, len(after))
    ]
    return returns + calls


def _identity(frame: Frame) -> object:
    """Return what tells a call from others, though it moves from line to line."""
    if isinstance(frame, ProgramCall):
        return frame._replace(line=0)
    return frame


def _opened_before(step: int, frames: list[Frame]) -> list[Frame]:
    """Of the next move's frames, those that a stream finds open when it begins."""
    if step == 0:
        return []
    if frames and isinstance(frames[-1], Call):
        return _without_edge(frames, "source")
    return [f for f in frames if isinstance(f, ProgramCall) and f.since < step]


def _left_open(
    hello: Hello, frames: list[Frame], following: Move | End | None
) -> list[Frame]:
    """The frames that are not known to return, when no later calls are known."""
    has_crashed = hello.program and hello.program.crash
    if isinstance(following, End) and following.reason == "solved" and not has_crashed:
        return []
    return _without_edge(frames, "target")


def _without_edge(frames: list[Frame], peg: str) -> list[Frame]:
    """Leave out the textbook calls whose first move, or last move, this one is.

    A call's first and last moves are those of one disk. Its first inner call shares
    its source, and its last inner call shares its target.
    """
    innermost = frames[-1] if frames else None
    if not isinstance(innermost, Call) or innermost.disks > 1:
        return frames
    frames = frames.copy()
    while frames and getattr(frames[-1], peg) == getattr(innermost, peg):
        frames.pop()
    return frames
