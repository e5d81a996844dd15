"""Judges the moves in a program's transcript, and says which line is wrong."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from hanoi_stream.errors import BadRequest, Damaged
from hanoi_stream.lists.answer import find_answer
from hanoi_stream.lists.listing import Listing
from hanoi_stream.lists.meaning import interpret
from hanoi_stream.lists.move_list import MoveList
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.lists.pieces import pieces_of_text
from hanoi_stream.puzzle.calls import Blame, Program
from hanoi_stream.puzzle.rules import PEGS
from hanoi_stream.reports.report import Findings, Report, examine_list, report_fields
from hanoi_stream.stream.list_log import ListLog
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.tracing.analysis.blame import Fault, Task, find_fault, find_task
from hanoi_stream.tracing.analysis.printed import places_of_moves
from hanoi_stream.tracing.analysis.recursion import outermost_calls
from hanoi_stream.tracing.analysis.roles import PrintedMove
from hanoi_stream.tracing.analysis.traced_log import TracedLog
from hanoi_stream.tracing.analysis.transcript import Transcript
from hanoi_stream.wire.codec import Fields

_MOVES_TO_LEARN_FROM = 64
# A text like 'src', or an enum constant like Peg.SOURCE.
_NAME = re.compile(r"""['"](\w+)['"]|(?:\w+\.)?([A-Z][A-Z_0-9]*)""")


@dataclass
class Trace:
    """`moves` is None if the output holds none that can be read.

    `written` has the same moves under the output's own names.
    """

    program: Program
    transcript: Transcript
    crash: str | None
    findings: Findings
    written: Listing | MoveList | None = None
    moves: MoveList | None = None
    fault: Fault | None = None

    def fields(self) -> Fields:
        blame = None
        if self.fault:
            line, _, called, expected = self.fault
            blame = {
                "line": line,
                "called": called and str(called),
                "expected": expected and str(expected),
            }
        report = report_fields(self.findings.report)
        return report | {"crash": self.crash, "blame": blame}

    def log(self) -> MoveLog | None:
        if self.written is None or self.moves is None:
            return None
        places = list(places_of_moves(self.written, self.transcript))
        return TracedLog(ListLog.of(self.moves), self.program, self.transcript, places)


def judged(
    name: str,
    program: Program,
    transcript: Transcript,
    crash: str | None,
    options: PuzzleOptions,
) -> Trace:
    report = Report(name, disks=options.disks, error="it printed nothing")
    found = Trace(program, transcript, crash, Findings(report))
    output = "".join(transcript.pieces)
    if output.strip():
        try:
            _judge(found, output, options)
        except (Damaged, BadRequest) as error:
            report.error = f"its output: {error}"
    if _waits_to_be_closed(found):
        found.crash = None
    if found.crash:
        failed = f"The program failed: {found.crash}."
        found.program = found.program._replace(crash=failed)
    return found


def _waits_to_be_closed(found: Trace) -> bool:
    """A last "Press Enter to exit" is no failure."""
    crash = found.transcript.crash
    is_waiting = crash is not None and crash.kind == "input"
    return is_waiting and found.findings.report.verdict in ("optimal", "solved")


def _judge(found: Trace, output: str, options: PuzzleOptions) -> None:
    listing = _read_output(output, found.transcript, options)
    # A program may also print nothing but the pegs after each move.
    written = listing if listing.codes else interpret(listing, options)
    task = _find_task(written, found.transcript, options)
    learned, assumed = _learn_options(task, options)
    moves = interpret(listing, learned)
    moves.assumed[:0] = assumed
    found.written, found.moves = written, moves
    found.findings = examine_list(found.findings.report.file, moves)

    report = found.findings.report
    bad = report.first_wasteful or report.first_illegal
    if bad is None:
        return
    places = list(islice(places_of_moves(written, found.transcript), bad.step))
    found.fault = find_fault(found.transcript, task, places, options)
    if found.fault:
        line, message, *_ = found.fault
        blame = Blame(bad.step, line, f"{message[0].upper()}{message[1:]}.")
        found.program = found.program._replace(blame=blame)
    if task is None:
        report.assumed.append("the roles of the program's parameters cannot be told")
    elif not options.knows_disks and _may_count_from_zero(task):
        report.assumed.append(
            "a call for 0 has no disk to move (if it counts from 0, give --disks)"
        )


def _may_count_from_zero(task: Task) -> bool:
    roles = task.roles
    return task.recursion.prints_at_zero(roles.height) and not roles.counts_from_zero


def _read_output(
    output: str, transcript: Transcript, options: PuzzleOptions
) -> Listing:
    with suppress(Damaged):
        listing = find_answer(pieces_of_text(output), options)
        if listing.codes and all(move.source for move in listing.kinds):
            return listing
    # A faulty program may never print one of its pegs, but its calls name all three.
    names = _named_arguments(transcript)
    if len(names) == 3 and not options.pegs:
        options = options._replace(pegs=names)
    return find_answer(pieces_of_text(output), options)


def _named_arguments(transcript: Transcript) -> tuple[str, ...]:
    """The outermost recursive call's texts and enum constants, as names of pegs."""
    first_pieces = range(min(len(transcript.pieces), _MOVES_TO_LEARN_FROM))
    calls = outermost_calls(transcript, list(map(transcript.place_of, first_pieces)))
    texts = transcript.label(calls[0]).texts if calls else ()
    found = filter(None, map(_NAME.fullmatch, texts))
    return tuple(dict.fromkeys((name[1] or name[2]).upper() for name in found))


def _find_task(
    written: Listing | MoveList, transcript: Transcript, options: PuzzleOptions
) -> Task | None:
    if not written.codes:
        return None
    routes = [(str(kind[1]), str(kind[2])) for kind in written.kinds]
    places = islice(places_of_moves(written, transcript), _MOVES_TO_LEARN_FROM)
    first_moves = [
        PrintedMove(place, *routes[code])
        for place, code in zip(places, written.codes, strict=False)
    ]
    (last,) = places_of_moves(written, transcript, skip=len(written.codes) - 1)
    return find_task(transcript, first_moves, last, options)


def _learn_options(
    task: Task | None, options: PuzzleOptions
) -> tuple[PuzzleOptions, list[str]]:
    """Fill in what the outermost call tells better than a faulty program's moves."""
    if task is None:
        return options, []
    assumed, call = [], f"going by the call {task.label}"
    names = tuple(sorted(task.roles.names, key=task.roles.names.__getitem__))
    if not options.pegs and len(set(task.roles.names.values())) == len(names) == 3:
        options = options._replace(pegs=names)
        if names != PEGS:
            listed = "{}, {} and {}".format(*names)
            assumed.append(
                f"pegs {listed} are A, B and C, {call} (--pegs says otherwise)"
            )
    if not options.knows_disks:
        options = options._replace(disks=task.roles.disks(task.label))
        puzzle = options.with_letters(task.roles.names).puzzle()
        assumed.append(f"{puzzle}, {call} (--disks, --start and --goal say otherwise)")
    return options, assumed
