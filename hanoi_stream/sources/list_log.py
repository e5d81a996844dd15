"""A move list as a move log: its legal moves, and an end that says how they fared."""

from itertools import islice

from hanoi_stream.errors import IllegalMove
from hanoi_stream.notation.move_list import MoveList
from hanoi_stream.puzzle.judge import Claim, Judge
from hanoi_stream.puzzle.rules import Attempt, Pegs, copy
from hanoi_stream.puzzle.spans import BLOCK, Columns, MoveSpan, PlayedSpan
from hanoi_stream.stream.log import MoveLog, delay_at, run_id
from hanoi_stream.wire.events import End, Hello, illegal_in


class ListLog(MoveLog):
    """With the delays of `rate` moves a second. `judge` has made the legal moves."""

    def __init__(self, moves: MoveList, rate: float = 0) -> None:
        puzzle, attempts = moves.puzzle, moves.attempts
        self.assumed = moves.assumed
        self.judge = judge = Judge(puzzle.start, goal=puzzle.goal)
        self._delay = delay_at(rate)
        self._blocks: list[MoveSpan] = []
        self.end: End
        try:
            for first in range(0, len(attempts), BLOCK):
                self._play_block(attempts[first : first + BLOCK])
        except IllegalMove as error:
            attempt = Attempt(*attempts[judge.step], better=judge.hint())
            self.end = End(judge.step, "illegal", f"{attempt}, but {error}", attempt)
        else:
            self.end = End(judge.step, "stopped" if judge.remaining else "solved")

        # The same moves are the same run, however they were written.
        judged = islice(attempts, judge.step + 1)
        pairs = "".join([source + target for _, source, target in judged])
        self.hello = Hello(
            id=run_id(puzzle, f"moves {pairs}".encode()),
            puzzle=puzzle,
            first=0,
            total=judge.step,
            step=0,
            pegs=puzzle.start,
            first_wasteful=judge.first_wasteful,
            first_illegal=illegal_in(self.end),
        )

    def pegs_at(self, step: int) -> Pegs:
        if step == self.end.step:
            return copy(self.judge.pegs)
        return self._blocks[step // BLOCK].pegs_at(step)

    def read(self, step: int) -> MoveSpan | End:
        if step == self.end.step:
            return self.end
        block = self._blocks[step // BLOCK]
        return block.cut(step, block.last_step)

    def _play_block(self, attempts: list[Claim]) -> None:
        """Keep the moves that are legal. Raises IllegalMove at one that is not."""
        judge = self.judge
        step, start = judge.step, copy(judge.pegs)
        actions = []
        try:
            for disk, source, target in attempts:
                actions.append((judge.play(disk, source, target), source, target))
        finally:
            if actions:
                waste = judge.first_wasteful
                better = {waste.step: waste.better} if waste else {}
                columns = Columns.of(actions)
                span = PlayedSpan(
                    step, len(actions), self._delay, start, columns, better
                )
                self._blocks.append(span)
