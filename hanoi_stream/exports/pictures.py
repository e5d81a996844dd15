"""From a stream's events to pictures: what each one shows, and in which words."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Literal

from hanoi_stream.drawing.gif import to_gif
from hanoi_stream.drawing.raster import to_png
from hanoi_stream.drawing.scenes import (
    Arrow,
    Flight,
    Note,
    Panel,
    Scene,
    before_and_after,
    move_title,
    waste_note,
)
from hanoi_stream.drawing.svg import to_svg
from hanoi_stream.drawing.timing import TICKS_A_SECOND, plan_frames
from hanoi_stream.puzzle.calls import ProgramCall
from hanoi_stream.puzzle.rules import Action, Attempt, Move, Pegs, advice
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.stream.progress import Progress
from hanoi_stream.wire.events import End, Hello
from hanoi_stream.words import counted

MAX_GIF_MOVES = 1023  # a whole tower of ten disks

# These are in seconds.
_PLEASANT_DELAY = 0.8
_SHORTEST_SEEN_DELAY = 0.05
_LONGEST_DELAY = 3.0
_LAST_HOLD = 2.5
_READING_TIME = 2.5  # for each note


def move_picture(hello: Hello, move: Move, kind: Literal["svg", "png"]) -> bytes:
    """One move, before and after, with its calls."""
    panels = before_and_after(move.before, move.after, move.source, move.target)
    title = _title(move, hello.total)
    scene = Scene(title, panels, str(hello.puzzle), _move_notes(hello, move))
    if move.calls is not None:
        return _encode(_with_calls(scene, hello, move.calls), kind)
    calls = solution_of(hello.puzzle).calls_behind(move) or []
    return _encode(scene._replace(calls=list(map(str, calls))), kind)


def ending_picture(
    hello: Hello, pegs: Pegs, end: End, kind: Literal["svg", "png"]
) -> bytes:
    """The illegal attempt from `pegs` beside a better move, or else just `pegs`."""
    scene = _ending(hello, pegs, end)
    if end.attempt:
        scene = scene._replace(panels=[*scene.panels, _better(pegs, end.attempt)])
    return _encode(_with_calls(scene, hello, end.calls or ()), kind)


def animation(
    hello: Hello,
    moves: Sequence[Move],
    end: End,
    rate: float | None,
    progress: Progress,
) -> bytes:
    """A GIF of the moves from `hello.step` on. Without a `rate`, at their own pace."""
    # The note on a wasteful move stays, since one move is too short to read it.
    waste = next((move for move in moves if move.wasteful), None)
    notes = _move_notes(hello, waste) if waste else []
    last = _ending(hello, moves[-1].after if moves else hello.pegs, end)
    last = last._replace(notes=[*notes, *last.notes])

    def scene_at(done: int, share: float) -> Scene:
        if share:
            move = moves[done]
            flight = Flight(move.source, move.target, share)
            panel = Panel("", move.before, move.disk, flight=flight)
        elif done:
            move = moves[done - 1]
            panel = Panel("", move.after, move.disk)
        else:
            return _position(hello, hello.step, hello.pegs)
        scene = Scene(_title(move), [panel], str(hello.puzzle))
        if waste and move.step >= waste.step:
            return scene._replace(notes=notes)
        return scene

    def frames() -> Iterator[tuple[Scene, int]]:
        for done, share, ticks in plan_frames(_delays(moves, rate)):
            progress(done, len(moves))
            yield scene_at(done, share), ticks
        hold = _LAST_HOLD + _READING_TIME * len(last.notes)
        yield last, round(hold * TICKS_A_SECOND)
        progress(len(moves), len(moves))

    return to_gif(frames(), tallest=last)


def _encode(scene: Scene, kind: Literal["svg", "png"]) -> bytes:
    if kind == "svg":
        return to_svg(scene).encode()
    return to_png(scene)


def _delays(moves: Sequence[Move], rate: float | None) -> list[float]:
    if rate == 0:
        return [0.0] * len(moves)  # as everywhere, it means no waiting
    if rate is not None:
        return [1 / rate] * len(moves)
    delays = [min(move.delay, _LONGEST_DELAY) for move in moves]
    if delays and median(delays) < _SHORTEST_SEEN_DELAY:
        return [_PLEASANT_DELAY] * len(moves)
    return delays


def _title(move: Move, total: int | None = None) -> str:
    action = Action(move.disk, move.source, move.target)
    return move_title(
        move.step, str(action), total=total, undo=move.undo, wasteful=move.wasteful
    )


def _move_notes(hello: Hello, move: Move) -> list[Note]:
    notes = []
    if move.wasteful:
        notes.append(waste_note(move.step, advice(move.better)))
    return notes + _blame_notes(hello, move.step)


def _blame_notes(hello: Hello, step: int) -> list[Note]:
    if hello.program and hello.program.blame and hello.program.blame.step == step:
        return [Note("bad", hello.program.blame.message)]
    return []


def _with_calls(scene: Scene, hello: Hello, calls: Sequence[ProgramCall]) -> Scene:
    return scene._replace(
        calls=[f"{call}, line {call.line}" for call in calls],
        program=hello.program.name if hello.program else "",
    )


def _position(hello: Hello, step: int, pegs: Pegs) -> Scene:
    if step == 0:
        title = "The start"
    elif pegs == hello.goal:
        title = f"Solved in {counted(step, 'move')}"
    else:
        title = f"After {counted(step, 'move')}"
    return Scene(title, [Panel("", pegs)], str(hello.puzzle))


def _ending(hello: Hello, pegs: Pegs, end: End) -> Scene:
    if end.reason != "illegal":
        return _position(hello, end.step, pegs)
    step = end.step + 1
    title = f"Move {step:,} is illegal"
    reason = end.message or "it broke a rule"
    panel = Panel("", pegs)
    if end.attempt:
        title += f": {end.attempt}"
        reason += f"; {advice(end.attempt.better)}"
        panel = _tried(pegs, end.attempt)
    rule = Note("bad", f"{reason[0].upper()}{reason[1:]}.")
    return Scene(title, [panel], str(hello.puzzle), [rule, *_blame_notes(hello, step)])


def _tried(pegs: Pegs, attempt: Attempt) -> Panel:
    disk = attempt.disk
    if disk is None and pegs[attempt.source]:
        disk = pegs[attempt.source][-1]
    return Panel("Tried", pegs, disk, Arrow(attempt.source, attempt.target, "bad"))


def _better(pegs: Pegs, attempt: Attempt) -> Panel:
    if attempt.better is None:
        return Panel("Better: stop here", pegs)
    disk, source, target = attempt.better
    return Panel("Better", pegs, disk, Arrow(source, target, "good"))
