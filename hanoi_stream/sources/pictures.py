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
    scene = Scene(_title(move), panels, _subtitle(hello), _move_notes(hello, move))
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
    last = _ending(hello, moves[-1].after if moves else hello.pegs, end)
    # A note stays once it has come, since a single move is too short to read it.
    notes = [note for move in moves for note in _move_notes(hello, move)]
    last = last._replace(notes=[*notes, *last.notes])
    first_noted = min((move.step for move in moves if move.wasteful), default=0)

    def frames() -> Iterator[tuple[Scene, int]]:
        for done, share, ticks in plan_frames(_delays(moves, rate)):
            progress(done, len(moves))
            if share:
                step, scene = moves[done].step, _flying(hello, moves[done], share)
            elif done:
                step, scene = moves[done - 1].step, _landed(hello, moves[done - 1])
            else:
                step, scene = hello.step, _standing(hello, hello.step, hello.pegs, "")
            if step >= first_noted:
                scene = scene._replace(notes=notes)
            yield scene, ticks
        if moves:
            landed = _landed(hello, moves[-1])._replace(notes=notes)
            yield landed, round(_PLEASANT_DELAY * TICKS_A_SECOND)
        hold = _LAST_HOLD + _READING_TIME * len(last.notes)
        yield last, round(hold * TICKS_A_SECOND)
        progress(len(moves), len(moves))

    return to_gif(frames(), tallest=last)


def _encode(scene: Scene, kind: Literal["svg", "png"]) -> bytes:
    if kind == "svg":
        return to_svg(scene).encode()
    return to_png(scene)


def _delays(moves: Sequence[Move], rate: float | None) -> list[float]:
    if rate is not None:
        return [1 / rate if rate else 0.0] * len(moves)
    delays = [min(move.delay, _LONGEST_DELAY) for move in moves]
    if delays and median(delays) < _SHORTEST_SEEN_DELAY:
        return [_PLEASANT_DELAY] * len(moves)
    return delays


def _title(move: Move) -> str:
    action = Action(move.disk, move.source, move.target)
    return move_title(move.step, str(action), undo=move.undo, wasteful=move.wasteful)


def _subtitle(hello: Hello) -> str:
    return str(hello.puzzle)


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


def _flying(hello: Hello, move: Move, share: float) -> Scene:
    flight = Flight(move.source, move.target, share)
    panel = Panel("", move.before, move.disk, flight=flight)
    return Scene(_title(move), [panel], _subtitle(hello))


def _landed(hello: Hello, move: Move) -> Scene:
    return Scene(_title(move), [Panel("", move.after, move.disk)], _subtitle(hello))


def _standing(hello: Hello, step: int, pegs: Pegs, caption: str) -> Scene:
    title = f"After {counted(step, 'move')}" if step else "The start"
    return Scene(title, [Panel(caption, pegs)], _subtitle(hello))


def _ending(hello: Hello, pegs: Pegs, end: End) -> Scene:
    if end.reason != "illegal":
        scene = _standing(hello, end.step, pegs, "")
        if pegs == hello.goal:
            return scene._replace(title=f"Solved in {counted(end.step, 'move')}")
        return scene
    step = end.step + 1
    title = f"Move {step:,} is illegal"
    reason = end.message or "it broke a rule"
    panel = Panel("", pegs)
    if end.attempt:
        title += f": {end.attempt}"
        reason += f"; {advice(end.attempt.better)}"
        panel = _tried(pegs, end.attempt)
    note = Note("bad", f"{reason[0].upper()}{reason[1:]}.")
    return Scene(title, [panel], _subtitle(hello), [note, *_blame_notes(hello, step)])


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
