"""A game as it stands, for readers that need an end. The game may go on meanwhile."""

from dataclasses import replace

from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.stream.game_log import GameLog
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.wire.events import End, end_at


class Snapshot(MoveLog):
    def __init__(self, game: GameLog) -> None:
        state = game.state
        self.hello = replace(game.hello, total=state.step, live=False)
        self._game = game
        self._end = state.end or end_at(state.step, state.remaining)

    def pegs_at(self, step: int) -> Pegs:
        return self._game.pegs_at(step)

    def read(self, step: int) -> MoveSpan | End:
        if step == self._end.step:
            return self._end
        span = self._game.read(step)
        assert isinstance(span, MoveSpan)
        return span.cut(step, min(span.last_step, self._end.step))
