"""The one place where foreign bytes become trusted moves, from a socket or a file."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from hanoi_stream.errors import Damaged, HanoiError, IllegalMove
from hanoi_stream.puzzle.judge import Judge, after_legal
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import MAX_STEP, Action, Pegs, copy
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.puzzle.spans import BLOCK, Columns, MoveSpan, PlayedSpan, SolvedSpan
from hanoi_stream.wire.blocks import (
    claimed_actions,
    encode_span,
    first_delay,
    move_width,
)
from hanoi_stream.wire.codec import Fields, decode, unpack_all
from hanoi_stream.wire.events import End
from hanoi_stream.wire.reading import (
    MAX_SECONDS,
    check_type,
    expecting,
    read_action,
    read_extras,
    read_pegs,
    read_seconds,
)
from hanoi_stream.wire.values import parse_int


class Validator:
    """Checks that each move is legal and follows from the one before.

    `pegs` is None where the position is not known, as after a seek: the first move's
    word is then taken for it. With `skipping`, as under `fps`, steps must only grow.
    Methods raise Damaged.
    """

    def __init__(
        self, puzzle: Puzzle, step: int, pegs: Pegs | None, *, skipping: bool = False
    ) -> None:
        self.step = step
        self.pegs = pegs
        self._puzzle = puzzle
        self._skipping = skipping

    def accept(self, data: bytes) -> list[MoveSpan]:
        """The moves that lie back to back in `data`."""
        return self.accept_ours(data) or list(self.accept_moves(unpack_all(data)))

    def accept_ours(self, data: bytes) -> list[MoveSpan]:
        """The moves, if `data` is byte for byte what we would send for legal ones.

        Encoding a block and comparing is many times quicker than decoding it, and just
        as strict. Whatever differs in any way gives no moves, and changes nothing.
        """
        count, rest = divmod(len(data), move_width(self._puzzle.disks))
        if rest or count < 2 or self.step + count > MAX_STEP:
            return []
        delay = abs(first_delay(data))
        if not delay < MAX_SECONDS:
            return []
        spans = self._accept_solved(data, count, delay)
        return spans or self._accept_played(data, count, delay)

    def accept_moves(self, events: Iterable[Fields]) -> Iterator[MoveSpan]:
        if self._skipping:
            for fields in events:
                yield self._accept_span(iter([fields]))
            return
        for _, alike in groupby(events, lambda fields: fields.get("delay")):
            yield self._accept_span(alike)

    def accept_end(self, end: End) -> End:
        if end.step != self.step:
            raise Damaged(
                f"a gap: the end says step {end.step}, "
                f"but the moves stop at step {self.step}"
            )
        if end.reason == "solved" and self.pegs not in (None, self._puzzle.goal):
            raise Damaged(f"the end says solved, but step {end.step} is not the goal")
        return end

    def _accept_solved(self, data: bytes, count: int, delay: float) -> list[MoveSpan]:
        solution = solution_of(self._puzzle)
        if self.step + count > solution.total:
            return []
        if self.pegs not in (None, solution.pegs_at(self.step)):
            return []
        span = SolvedSpan(self.step, count, delay, solution)
        first = span.cut(self.step, self.step + 1)
        if not data.startswith(encode_span(first)) or data != encode_span(span):
            return []
        self.step, self.pegs = span.last_step, span.pegs_at(span.last_step)
        return [span]

    def _accept_played(self, data: bytes, count: int, delay: float) -> list[MoveSpan]:
        width = len(data) // count
        try:
            pegs = self.pegs or read_pegs("before", decode(data[:width]), self._puzzle)
        except (HanoiError, KeyError):
            return []
        actions = claimed_actions(data, width)
        spans: list[MoveSpan] = []
        done = 0
        while done < count:
            step = self.step + done
            size = min(count - done, BLOCK - step % BLOCK)
            some = actions.slice(done, done + size)
            after = after_legal(pegs, some)
            block = PlayedSpan(step, size, delay, pegs, some, end=after)
            if after is None or not data.startswith(encode_span(block), done * width):
                return []
            spans.append(block)
            pegs, done = after, done + size
        self.step, self.pegs = self.step + count, pegs
        return spans

    def _accept_span(self, events: Iterator[Fields]) -> MoveSpan:
        """Consecutive moves with one delay."""
        first = next(events)
        with expecting("move", first):
            judge = self._judge_for(first)
            step, start = judge.step, copy(judge.pegs)
            actions = []
            extras = {}
            for fields in chain([first], events):
                actions.append(_play(judge, fields))
                found = read_extras(fields)
                if found:
                    extras[judge.step] = found
            delay = read_seconds("delay", first)
        self.step, self.pegs = judge.step, judge.pegs
        return PlayedSpan(step, len(actions), delay, start, Columns.of(actions), extras)

    def _judge_for(self, first: Fields) -> Judge:
        step, pegs = self.step, self.pegs
        claimed = parse_int("step", first["step"]) - 1
        if self._skipping and claimed > step:
            step, pegs = claimed, None
        return Judge(pegs or read_pegs("before", first, self._puzzle), step)


def _play(judge: Judge, fields: Fields) -> Action:
    check_type("move", fields)
    step = parse_int("step", fields["step"])
    if step <= judge.step:
        raise Damaged(f"a repeated step: move {step} came after step {judge.step}")
    if step > judge.step + 1:
        raise Damaged(f"a gap: move {step} came after step {judge.step}")
    if fields["before"] != judge.pegs:
        raise Damaged(f"move {step} does not start from the position that was reached")
    action = read_action(fields)
    try:
        judge.play(*action)
    except IllegalMove as rule:
        raise Damaged(f"move {step} is illegal: {rule}") from None
    if fields["after"] != judge.pegs:
        raise Damaged(f"the pegs after move {step} do not follow from it")
    return action
