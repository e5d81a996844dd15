"""What a program set out to do, and which of its calls is to blame for a bad move."""

from collections.abc import Iterable
from typing import NamedTuple

from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.tracing.analysis.recursion import (
    Function,
    Recursion,
    function_of,
    recursive_function,
)
from hanoi_stream.tracing.analysis.roles import PrintedMove, Roles, learn_roles
from hanoi_stream.tracing.analysis.transcript import Label, Place, Transcript


class Task(NamedTuple):
    """The outermost call that moves the tower, and what its parameters mean."""

    call: int
    label: Label
    roles: Roles
    recursion: Recursion


class Fault(NamedTuple):
    """A call that is wrong, or else the line that printed the bad move."""

    line: int
    message: str
    called: Label | None = None
    expected: Label | None = None


def find_task(
    transcript: Transcript,
    first_moves: list[PrintedMove],
    last_place: Place,
    options: PuzzleOptions,
) -> Task | None:
    places = [move.place for move in first_moves]
    recursive = recursive_function(transcript, places)
    open_at_last = {call for call, _ in transcript.outwards(last_place)}
    tried: set[Function] = set()
    for call, _ in reversed(list(transcript.outwards(places[0]))):
        label = transcript.label(call)
        function = function_of(label)
        if function in tried or recursive not in (None, function):
            continue
        tried.add(function)
        if call not in open_at_last:
            return None  # no one call makes all the moves
        recursion = Recursion(transcript, function, places)
        roles = learn_roles(label, recursion, first_moves, options)
        if roles:
            return Task(call, label, roles, recursion)
    return None


def find_fault(
    transcript: Transcript,
    task: Task | None,
    places: list[Place],
    options: PuzzleOptions,
) -> Fault | None:
    """`places` are those of the moves up to the bad one. None if it has no line."""
    _, line = places[-1]
    printed = f"line {line} printed move {len(places):,}"
    if task is None:
        why = "no call is blamed, since the roles of the parameters cannot be told"
        return Fault(line, f"{printed}; {why}") if line else None
    recursion = Recursion(transcript, function_of(task.label), places)
    for call, expected in _expectations(task, recursion, places[-1], options):
        called, made_at = transcript.label(call), recursion.line_of(call)
        if called != expected:
            message = f"line {made_at} calls {called}; it should call {expected}"
            if call == task.call:
                message += " (if it aims for another puzzle, give --disks or --goal)"
            return Fault(made_at, message, called, expected)
    if not task.recursion.children:
        return Fault(line, f"{printed}; check what leads up to that line")
    _, own_line = recursion.innermost(places[-1]) or places[-1]
    if own_line != line:
        printed += f", called from line {own_line}"
    advice = "every open call is right, so check that line and the base case"
    return Fault(line, f"{printed}; {advice}")


def _expectations(
    task: Task, recursion: Recursion, place: Place, options: PuzzleOptions
) -> Iterable[tuple[int, Label]]:
    """Each open call as it should be, outermost first."""
    roles, label = task.roles, recursion.transcript.label
    yield task.call, roles.expected_outermost(task.label, options)
    for call in recursion.open_at(place)[1:]:
        child = recursion.children[call]
        yield call, roles.expected(label(call), label(child.parent), child)
