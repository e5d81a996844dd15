"""Somebody's moves as a track: the legal ones, and then an end that says how they fared."""

from functools import lru_cache
from itertools import islice

from hanoi_stream.notation.move_list import MoveList
from hanoi_stream.puzzle.judge import judge
from hanoi_stream.puzzle.rules import Move, Pegs, copy, moved
from hanoi_stream.stream.track import Reading, run_id
from hanoi_stream.wire.blocks import BLOCK
from hanoi_stream.wire.events import End, Hello
from hanoi_stream.wire.runs import EncodedRun, runs_after, runs_of


class ListLog:
    """With the delays of `rate` moves a second (0: none)."""

    def __init__(self, moves: MoveList, rate: float = 0) -> None:
        puzzle, self._attempts, _, self.assumed = moves
        self._delay = 1 / rate if rate else 0.0
        self._judgement = judgement = judge(puzzle, self._attempts)
        # A broadcast reads a few moves at a time, so the blocks in hand are kept.
        self._block = lru_cache(maxsize=8)(self._encode_block)
        self._block_starts = [puzzle.start]
        legal, foul = judgement.legal, judgement.foul
        # The same moves are the same run, however they were written.
        identity = "".join(
            ["moves ", *(a + b for _, a, b in islice(self._attempts, legal + 1))]
        ).encode()
        self.hello = Hello(
            run_id(puzzle, identity),
            puzzle,
            0,
            legal,
            0,
            puzzle.start,
            False,
            judgement.waste,
        )
        self._end = End(
            legal,
            "illegal" if foul else "stopped" if judgement.remaining else "solved",
            foul,
        )

    def pegs_at(self, step: int) -> Pegs:
        starts = self._block_starts
        while len(starts) <= step // BLOCK:
            starts.append(
                self._played(starts[-1], (len(starts) - 1) * BLOCK, len(starts) * BLOCK)
            )
        return self._played(starts[step // BLOCK], step - step % BLOCK, step)

    def read(self, since: int) -> Reading:
        for first in range(since - since % BLOCK, self._end.step, BLOCK):
            yield from runs_after(self._block(first), since)
        yield self._end

    def close(self) -> None:
        pass

    def _played(self, pegs: Pegs, since: int, until: int) -> Pegs:
        pegs = copy(pegs)
        for _, source, target in self._attempts[since:until]:
            pegs[target].append(pegs[source].pop())
        return pegs

    def _encode_block(self, first: int) -> list[EncodedRun]:
        before, waste, moves = self.pegs_at(first), self._judgement.waste, []
        for step in range(first + 1, min(first + BLOCK, self._end.step) + 1):
            _, source, target = self._attempts[step - 1]
            after = moved(before, source, target)
            marks = (
                (True, waste.better) if waste and waste.step == step else (False, None)
            )
            moves.append(
                Move(
                    step,
                    after[target][-1],
                    source,
                    target,
                    before,
                    after,
                    self._delay,
                    *marks,
                )
            )
            before = after
        return list(runs_of(moves))
