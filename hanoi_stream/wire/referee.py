"""The one place where foreign bytes become trusted moves, whether from a socket or a file."""

from hanoi_stream.errors import Damaged
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Move, Pegs, broken_rule, moved
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.wire import blocks
from hanoi_stream.wire.codec import Fields, unpack_all
from hanoi_stream.wire.events import (
    End,
    expecting,
    read_action,
    read_pegs,
    read_seconds,
)
from hanoi_stream.wire.numbers import parse_int
from hanoi_stream.wire.runs import EncodedRun, runs_of


class Validator:
    """Checks that each move is legal and follows from the one before. Methods raise Damaged.

    `pegs` is None where the position is not known, as after a seek. With `skipping`, as under
    `fps`, steps must only grow.
    """

    def __init__(
        self, puzzle: Puzzle, step: int, pegs: Pegs | None, *, skipping: bool = False
    ) -> None:
        self._solution = solution_of(puzzle)
        self._skipping = skipping
        self.step = step
        self.pegs = pegs

    def admit(self, data: bytes) -> list[EncodedRun]:
        """The moves that lie back to back in `data`."""
        if run := self.admit_shortest(data):
            return [run]
        return list(runs_of(map(self.admit_move, unpack_all(data))))

    def admit_shortest(self, data: bytes) -> EncodedRun | None:
        """`data` as a run if it is, byte for byte, how the shortest solve goes on; else None.

        Encoding a block and comparing is some fifty times quicker than decoding it, and as strict.
        """
        solution = self._solution
        count, rest = divmod(len(data), blocks.move_width(solution.puzzle.disks))
        until = self.step + count
        if rest or count < 2 or until > solution.total:
            return None
        (delay,) = blocks.DELAY.unpack_from(data, blocks.DELAY_AT)
        if (
            not 0 <= delay < 1e9
            or self.pegs not in (None, solution.pegs_at(self.step))
            or data != blocks.encode_moves(solution, self.step, until, delay)
        ):
            return None
        run = EncodedRun(self.step, count, delay, data)
        self.step, self.pegs = until, solution.pegs_at(until)
        return run

    def admit_move(self, fields: Fields) -> Move:
        with expecting("move", fields):
            step = parse_int("step", fields["step"])
            if step != self.step + 1:
                if step <= self.step or not self._skipping:
                    fault = "a repeated step" if step <= self.step else "a gap"
                    raise Damaged(f"{fault}: move {step} came after step {self.step}")
                self.pegs = None
            before = self.pegs or read_pegs("before", fields, self._solution.puzzle)
            if fields["before"] != before:
                raise Damaged(
                    f"move {step} does not start from the position that was reached"
                )
            action = read_action(fields)
            if rule := broken_rule(before, *action):
                raise Damaged(f"move {step} is illegal: {rule}")
            after = moved(before, action.source, action.target)
            if fields["after"] != after:
                raise Damaged(f"the pegs after move {step} do not follow from it")
            better = (
                read_action(fields["better"])
                if fields.get("better") is not None
                else None
            )
            move = Move(
                step,
                *action,
                before,
                after,
                read_seconds("delay", fields),
                "better" in fields,
                better,
            )
        self.step, self.pegs = step, after
        return move

    def admit_end(self, end: End) -> End:
        if end.step != self.step:
            raise Damaged(
                f"a gap: the end says step {end.step}, but the moves stop at step {self.step}"
            )
        if end.reason == "solved" and self.pegs not in (
            None,
            self._solution.puzzle.goal,
        ):
            raise Damaged(f"the end says solved, but step {end.step} is not the goal")
        return end
