"""A player's own copy of a game, which is local or played on a server.

On a server, the server is the referee. The copy takes a move only once it is answered,
and reads the game's stream whenever it finds itself behind.
"""

import secrets
import time
from contextlib import suppress

from hanoi_stream.client.remote_game import RemoteGame
from hanoi_stream.errors import Conflict, IllegalMove
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Move
from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.stream.game_log import Changes, GameLog, timed_routes
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import Fields
from hanoi_stream.wire.events import End
from hanoi_stream.wire.plays import Play
from hanoi_stream.wire.reading import expecting
from hanoi_stream.wire.values import parse_int


class LocalGame:
    """A local game. `play` raises IllegalMove, Conflict or BadRequest."""

    def __init__(self, puzzle: Puzzle, id: str | None = None, *, strict: bool) -> None:
        self.log = GameLog(puzzle, id or secrets.token_hex(8), strict=strict)
        self._began = time.monotonic()

    def play(self, play: Play) -> None:
        try:
            self.log.play(play, time.monotonic() - self._began)
        finally:
            self.log.commit()

    def move_at(self, step: int) -> Move:
        span = self.log.read(step - 1)
        assert isinstance(span, MoveSpan)
        return next(span.moves())


class MirroredGame(LocalGame):
    def __init__(
        self, remote: RemoteGame, puzzle: Puzzle, id: str, *, strict: bool
    ) -> None:
        super().__init__(puzzle, id, strict=strict)
        self.remote = remote

    @classmethod
    async def open(
        cls, remote: RemoteGame, puzzle: Puzzle, *, strict: bool
    ) -> "MirroredGame":
        reply = await remote.create(puzzle, strict=strict)
        with expecting("ok", reply):
            table = cls(remote, puzzle, str(reply["id"]), strict=reply["strict"])
        if _step_in(reply) or reply.get("ended"):
            await table.catch_up()
        return table

    async def send(self, play: Play) -> None:
        """Play on the server, and then here. Also raises the server's other errors."""
        if play.type == "end":
            await self.remote.play([play])
            self.play(play)
            return
        step = self.log.state.step + 1
        try:
            reply = await self.remote.play([play._replace(step=step)])
        except IllegalMove:
            with suppress(IllegalMove, Conflict):
                self.play(play)  # it ends a strict game here too
            raise
        except Conflict:
            await self.catch_up()
            raise
        if _step_in(reply) == step:
            self.play(play)
        else:
            await self.catch_up()

    async def catch_up(self) -> None:
        """Take on what others have done with the same key."""
        log, source = self.log, self.remote.source
        async with source.open(Subscription(limit=0, id=log.hello.id)) as feed:
            present = feed.hello.step
        missed = Subscription(log.state.step, present - log.state.step, log.hello.id)
        async with source.open(missed) as feed:
            async for event in feed.events:
                if isinstance(event, MoveSpan):
                    log.replay(Changes(timed_routes([event]), log.state.illegal_moves))
                elif isinstance(event, End) and event.reason != "limit":
                    log.replay(Changes([], log.state.illegal_moves, event))
        self._began = time.monotonic() - log.state.seconds


def _step_in(reply: Fields) -> int:
    with expecting("ok", reply):
        return parse_int("step", reply["step"])
