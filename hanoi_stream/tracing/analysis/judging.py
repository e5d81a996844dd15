"""Finds the moves in a program's transcript, judges them, and says which line is wrong."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, pairwise

from hanoi_stream.errors import BadRequest, Unreadable
from hanoi_stream.lists.answer import find_answer
from hanoi_stream.lists.listing import Listing
from hanoi_stream.lists.meaning import interpret
from hanoi_stream.lists.options import Ambiguous, PuzzleOptions
from hanoi_stream.lists.pieces import pieces_of_text
from hanoi_stream.reports.report import examine_list, unreadable
from hanoi_stream.tracing.analysis.blame import find_fault, find_task, options_for
from hanoi_stream.tracing.analysis.call_tree import CallTree
from hanoi_stream.tracing.analysis.containers import moves_on_containers
from hanoi_stream.tracing.analysis.failure import Failure, reads_input
from hanoi_stream.tracing.analysis.printed import places_of_moves
from hanoi_stream.tracing.analysis.result import Run, Trace
from hanoi_stream.tracing.analysis.roles import MadeMove, plain_names
from hanoi_stream.tracing.analysis.transcript import Place
from hanoi_stream.words import counted

_MOVES_TO_LEARN_FROM = 64
_MOST_PUZZLES = 30
_MOST_OF_ENDLESS_OUTPUT = 2**21  # characters
_SOLVES = ("optimal", "solved")


def judged(run: Run, options: PuzzleOptions) -> Trace:
    """Return the first puzzle of a run that goes wrong, or else the last."""
    judge = _Judge(run, options)
    whole = judge.part(range(len(run.transcript.pieces)), judge.tree.roots[:1])
    if run.transcript.snapshots:
        whole = judge.containers() or whole
    found = [whole]
    is_one_solve = (
        whole.findings.report.verdict == "optimal" and len(judge.tree.roots) < 2
    )
    if not is_one_solve and not run.transcript.snapshots:
        found = judge.puzzles(whole) or found
    wrong = (each for each in found if each.findings.report.verdict != "optimal")
    trace = next(wrong, found[-1])
    trace.puzzles = len(found) if trace.moves else 0
    if len(found) > 1:
        number = [each is trace for each in found].index(True) + 1
        trace.findings.report.assumed.insert(
            0, f"it solves {len(found)} puzzles, and this is number {number}"
        )
    _settle_failure(trace)
    return trace


def _settle_failure(trace: Trace) -> None:
    run, report = trace.run, trace.findings.report
    failure = run.failure
    if failure and failure.problem == "needs-input" and report.verdict in _SOLVES:
        failure = None  # a last "Press Enter to exit" is no failure
    if not failure and not trace.moves and run.lacks_input and reads_input(run.sources):
        failure = Failure("needs-input", "reads input; give that with --input")
    trace.run = run._replace(failure=failure)
    if failure:
        report.problem = failure.problem
    if run.call:
        report.assumed.insert(0, f"it was run as {run.call} (--call says otherwise)")
    has_lists_as_pegs = (
        trace.task is None
        and trace.is_recursive
        and any(
            sum(key.startswith("@") for key in call.label.keys) > 2
            for call in run.transcript.calls[:100]
        )
    )
    is_unread = not trace.moves or (has_lists_as_pegs and report.verdict != "optimal")
    has_ended = not failure or failure.problem == "crash"
    trace.may_move_containers = is_unread and has_ended and run.transcript.has_begun


class _Judge:
    def __init__(self, run: Run, options: PuzzleOptions) -> None:
        self.tree = CallTree(run.transcript)
        self._run = run
        self._transcript = run.transcript
        self._options = options

    def puzzles(self, whole: Trace) -> list[Trace]:
        """Return the puzzles of a run that has several, each by a call of its own."""
        calls, roots = self._transcript.calls, self.tree.roots
        starts = sorted({*roots, *self._other_solvers()})
        if not 1 < len(starts) <= _MOST_PUZZLES or self._is_one_puzzle(whole):
            return []
        ends = [calls[call].pieces for call in starts[1:]]
        spans = pairwise([0, *ends, len(self._transcript.pieces)])
        found = []
        for call, span in zip(starts, spans, strict=True):
            trace = self.part(range(*span), [call] if call in roots else [])
            if trace.moves and call not in roots and len(trace.moves.codes) < 3:
                return []  # a helper that prints a move or two
            if trace.moves or trace.findings.report.problem != "no-moves":
                found.append(trace)
        return found if len(found) > 1 or not whole.task else []

    def _is_one_puzzle(self, whole: Trace) -> bool:
        """Whether several recursions make one solve, as when main moves the largest."""
        if len(self.tree.roots) < 2:
            return False
        as_one = self.part(range(len(self._transcript.pieces)), [])
        if as_one.findings.report.verdict != "optimal":
            return False
        vars(whole).update(vars(as_one))
        return True

    def _other_solvers(self) -> list[int]:
        """Return the calls from the main that print several lines without recursing."""
        transcript = self._transcript
        lines = Counter[int]()
        for text, place in islice(
            zip(transcript.pieces, transcript.places, strict=True), 10**5
        ):
            open_calls = [call for call, _ in transcript.outwards(place)]
            if len(open_calls) > 1 and not self.tree.innermost(place)[0]:
                is_main = transcript.label(open_calls[-2]).function.lower() == "main"
                lines[open_calls[-min(2 + is_main, len(open_calls))]] += text.count(
                    "\n"
                )
        holders = {
            c
            for root in self.tree.roots[:_MOST_PUZZLES]
            for c, _ in transcript.outwards((root, 0))
        }
        return [
            call for call, count in lines.items() if count > 2 and call not in holders
        ]

    def part(self, span: range, roots: Sequence[int]) -> Trace:
        """Judge what was printed in a span of pieces, by the first way that reads it."""
        error: Unreadable | BadRequest | None = None
        for pieces, options in self._ways(span, roots):
            try:
                return self._printed(pieces, options, roots)
            except Ambiguous as doubt:
                settled = self._settled_by_calls(pieces, doubt, roots)
                if settled:
                    return settled
                error = error or doubt
            except (Unreadable, BadRequest) as failure:
                error = error or failure
        assert error
        findings = unreadable(self._run.name, self._options, error)
        findings.report.error = f"in its output, {error}"
        if findings.report.problem == "no-moves":
            findings.report.error = self._what_it_did()
        return Trace(self._run, findings, is_recursive=False)

    def containers(self) -> Trace | None:
        found = moves_on_containers(self._transcript.snapshots)
        if found is None:
            return None
        listing, places, pegs = found
        start, goal = (
            next(iter(listing.kinds)).source,
            list(listing.kinds)[listing.codes[-1]].target,
        )
        order = sorted(pegs, key=lambda peg: (peg != start, peg == goal))
        options = self._options._replace(pegs=None, pattern=None, first_peg=None)
        with suppress(Unreadable, BadRequest):
            return self._judged(
                listing,
                lambda: iter(places),
                options,
                self.tree.roots[:1],
                tuple(order),
            )
        return None

    def _ways(
        self, span: range, roots: Sequence[int]
    ) -> Iterator[tuple[list[str], PuzzleOptions]]:
        """Yield the output without debugging lines, and then with more help from calls."""
        options, remarks = self._options, self.tree.remarks
        pieces = self._kept(span, lambda piece: piece not in remarks)
        yield pieces, options
        if not roots:
            return
        places = self._transcript.places
        inside = self._kept(
            span,
            lambda piece: (
                piece not in remarks and self.tree.innermost(places[piece])[0] > 0
            ),
        )
        if inside != pieces:
            yield inside, options
        # A faulty program may never print one of its pegs, but its calls name all three.
        label = self._transcript.label(roots[0])
        texts = [
            text for text in label.texts if text[:1] in "'\"" or text[:1].isalpha()
        ]
        if len(set(texts)) == 3 and not options.pegs:
            yield pieces, options._replace(pegs=tuple(plain_names(texts)))

    def _kept(self, span: range, is_kept: Callable[[int], bool]) -> list[str]:
        """Return the pieces up to the span's end. Of the others, only line ends stay."""
        is_endless = self._run.failure and self._run.failure.problem == "endless"
        room = _MOST_OF_ENDLESS_OUTPUT if is_endless else self._transcript.characters
        pieces = []
        for at, text in enumerate(islice(self._transcript.pieces, span.stop)):
            is_wanted = at >= span.start and is_kept(at)
            pieces.append(text if is_wanted else "\n" * text.count("\n"))
            room -= len(text)
            if room < 0:
                break
        return pieces

    def _printed(
        self, pieces: list[str], options: PuzzleOptions, roots: Sequence[int]
    ) -> Trace:
        # The calls will tell the puzzle, so here it must not count against a reading.
        open_minded = (
            options._replace(disks=None) if roots and not options.start else options
        )
        listing = find_answer(pieces_of_text("".join(pieces)), open_minded)
        places = self._transcript.places
        return self._judged(
            listing, lambda: places_of_moves(listing, pieces, places), options, roots
        )

    def _settled_by_calls(
        self, pieces: list[str], doubt: Ambiguous, roots: Sequence[int]
    ) -> Trace | None:
        """Return the reading in which each move is that of its own call.

        One that names the target first is not taken, since a print may be swapped.
        """
        for choice in doubt.choices if roots else ():
            pattern = choice.pattern or ""
            if (
                "{from}" in pattern.partition("{to}")[2]
                and choice is not doubt.choices[0]
            ):
                continue
            options = self._options._replace(pattern=choice.pattern)
            with suppress(Unreadable, BadRequest):
                trace = self._printed(pieces, options, roots)
                if trace.task and trace.task.prints_its_calls:
                    return trace
        return None

    def _judged(
        self,
        listing: Listing,
        seen_at: Callable[[], Iterator[Place]],
        options: PuzzleOptions,
        roots: Sequence[int],
        containers: tuple[str, ...] | None = None,
    ) -> Trace:
        """Judge the moves, each of which was printed or seen at a place."""
        task, places = None, seen_at
        first = list(islice(seen_at(), _MOVES_TO_LEARN_FROM))
        holders = {self.tree.innermost(place)[0] for place in first}
        is_inside = len(holders - {0}) > 1 or (len(first) == 1 and 0 not in holders)
        if roots and (containers or not is_inside):
            # It gathers its moves, and prints them afterwards.
            in_tree = self.tree.places_of_moves(roots[0], len(listing.codes))
            if in_tree:
                places, first = in_tree.__iter__, in_tree[:_MOVES_TO_LEARN_FROM]
        if roots and first:
            kinds = list(listing.kinds)
            made = [
                MadeMove(p, *kinds[c][1:])
                for p, c in zip(first, listing.codes, strict=False)
            ]
            task = find_task(
                self._transcript, roots[0], made, self._run.sources, options.disks
            )
        if task is None:
            places = seen_at
        learned = (
            options_for(task, options)
            if task
            else options._replace(pegs=containers or options.pegs)
        )
        if (
            task is None
            and len(listing.codes) == 1 == learned.disks
            and not learned.goal
        ):
            learned = learned._replace(disks=None)  # one call shows no roles

        moves = interpret(listing, learned)
        findings = examine_list(self._run.name, moves)
        is_recursive = task is not None or (
            is_inside and self.tree.function is not None
        )
        trace = Trace(self._run, findings, moves, cache(lambda: list(places())), task)
        trace.is_recursive = is_recursive
        report = findings.report
        if task and not options.names_puzzle:
            findings.guessed_puzzle = moves.puzzle
        if task and (report.start, report.goal) != ("A", "C") and not options.goal:
            report.assumed.append(
                f"it is judged as {moves.puzzle}, going by the call {task.label} "
                "(--start and --goal say otherwise)"
            )
        bad = report.first_wasteful or report.first_illegal
        if bad:
            until_bad = list(islice(places(), bad.step))
            sources = self._run.sources
            trace.fault = find_fault(self._transcript, task, until_bad, moves, sources)
            if task and task.may_count_from_zero and not task.counts_from_zero:
                report.assumed.append(
                    "a call for 0 has no disk to move (if it counts from 0, give --disks)"
                )
        return trace

    def _what_it_did(self) -> str:
        transcript = self._transcript
        calls = Counter(call.label.function for call in transcript.calls[1:])
        del calls["<module>"]
        did = [
            f"called {name} {counted(n, 'time')}" for name, n in calls.most_common(1)
        ]
        first = "".join(transcript.pieces[:20]).strip().partition("\n")[0][:60]
        lines = counted(max(1, transcript.lines), "line")
        did.append(
            f"printed {lines}, beginning {first!r}" if first else "printed nothing"
        )
        return (
            f"it {', '.join(did)}, and so made no move that can be seen; "
            "print a line like `Move disk 1 from A to C` for each"
        )
