"""A game: a move log that grows by a player's requests. It has no I/O and no clock.

The same log is the referee on a server, in the terminal and in a local `Game`.

Nothing is ever taken out of a stream, so an undo is one more move. It is the reverse
of the newest move that is not taken back yet, and those moves are kept as a stack.

A request may name the step that it is to make. If that step holds the same move
already, the request is a retry, and succeeds without doing anything. A player who
missed an answer can thus always ask again.

Changes are made as in a transaction. `play` sees all earlier requests, but readers see
only what is committed. A server commits once the changes are on disk, and rolls back
if they cannot be stored, so that nobody sees a move that is later gone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hanoi_stream.errors import BadRequest, Conflict, Damaged, IllegalMove
from hanoi_stream.puzzle.judge import Judge
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.rules import Action, Pegs, Waste, broken_rule, copy
from hanoi_stream.puzzle.solver import check_step
from hanoi_stream.puzzle.spans import BLOCK, MoveSpan, PlayedSpan, wasteful
from hanoi_stream.stream.history import CODES, ROUTES, History, Route
from hanoi_stream.stream.log import MoveLog
from hanoi_stream.wire.events import End, Hello, end_at, illegal_in
from hanoi_stream.wire.plays import Play


class GameState(NamedTuple):
    """A game at one step. `seconds` is the sum of its moves' delays."""

    step: int
    pegs: Pegs
    remaining: int
    first_wasteful: Waste | None = None
    illegal_moves: int = 0
    seconds: float = 0.0
    end: End | None = None


class Changes(NamedTuple):
    """Moves with their delays, and the count and the end as they are after them."""

    moves: list[tuple[Route, float]]
    illegal_moves: int
    end: End | None = None


class GameLog(MoveLog):
    """The moves of a game.

    An illegal move ends a `strict` game. `state` is what is committed.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        id: str,
        *,
        strict: bool = False,
        most_moves: int | None = None,
    ) -> None:
        self.hello = Hello(id, puzzle, 0, None, 0, puzzle.start, live=True, game=True)
        self._strict = strict
        self._most_moves = most_moves
        self._history = History(puzzle.start)
        self._judge = Judge(puzzle.start, goal=puzzle.goal)
        self._can_undo = bytearray()
        self._illegal_moves = 0
        self._seconds = 0.0
        self._end: End | None = None
        self.state = self.draft

    # Reading what is committed

    def pegs_at(self, step: int) -> Pegs:
        check_step("since", step, 0, self.state.step)
        return self._history.pegs_at(step)

    def read(self, step: int) -> MoveSpan | End | None:
        if step == self.state.step:
            return self.state.end
        return self._span(step, self.state.step)

    # Playing

    @property
    def draft(self) -> GameState:
        """The state after all requests so far, committed or not."""
        judge = self._judge
        return GameState(
            judge.step,
            copy(judge.pegs),
            judge.remaining,
            judge.first_wasteful,
            self._illegal_moves,
            self._seconds,
            self._end,
        )

    def hint(self) -> Action | None:
        return self._judge.hint()

    def play(self, play: Play, seconds: float) -> None:
        """Carry out a request, made so many `seconds` after the game began.

        Raises IllegalMove, Conflict or BadRequest.
        """
        if play.type == "end":
            self._finish(play.step)
            return
        if self._is_retry(play):
            return
        self._check_next(play)
        if play.type == "undo":
            route = self._way_back()
        else:
            self._check_rules(play)
            route = Route(play.source, play.target)
        self._add(route, round(max(0.0, seconds - self._seconds), 3))

    def replay(self, changes: Changes) -> None:
        """Take on and commit what was played elsewhere or earlier. Raises Damaged."""
        try:
            for route, delay in changes.moves:
                if self._end or (route.undo and route != self._way_back()):
                    raise IllegalMove("it does not follow from the moves before it")
                self._add(route, delay)
            if changes.end and changes.end.step != self._judge.step:
                raise IllegalMove("it is missing before the end")
        except (IllegalMove, BadRequest) as error:
            step = self._judge.step + 1
            self.rollback()
            raise Damaged(f"move {step} of this game is wrong: {error}") from None
        self._illegal_moves = changes.illegal_moves
        self._end = self._end or changes.end
        self.commit()

    def draft_spans(self, since: int) -> Iterator[MoveSpan]:
        """The moves after step `since`, committed or not."""
        while since < self._judge.step:
            span = self._span(since, self._judge.step)
            yield span
            since = span.last_step

    def commit(self) -> None:
        state = self.state = self.draft
        hello = self.hello
        if state.first_wasteful != hello.first_wasteful:
            hello = replace(hello, first_wasteful=state.first_wasteful)
        if state.end:
            illegal = illegal_in(state.end)
            hello = replace(hello, total=state.step, first_illegal=illegal)
        self.hello = hello

    def rollback(self) -> None:
        state = self.state
        for step in range(self._judge.step, state.step, -1):
            source, target, undo = self._history.route(step)
            if undo:
                self._can_undo.append(CODES[Route(target, source)])
            else:
                self._can_undo.pop()
        self._history.cut_after(state.step)
        self._judge = Judge(
            state.pegs, state.step, self.hello.goal, state.first_wasteful
        )
        self._illegal_moves, self._seconds = state.illegal_moves, state.seconds
        self._end = state.end

    def _is_retry(self, play: Play) -> bool:
        if play.step is None or not 0 < play.step <= self._judge.step:
            return False
        made = self._history.route(play.step)
        if play.type == "undo":
            return made.undo
        return made == Route(play.source, play.target)

    def _check_next(self, play: Play) -> None:
        step, end = self._judge.step, self._end
        if play.step not in (None, step + 1):
            raise Conflict(
                f"the game is at step {step}, so this move cannot be step {play.step}"
            )
        if end and end.attempt and end.attempt[1:3] == (play.source, play.target):
            # The move that ended the game is being retried.
            rule = broken_rule(self._judge.pegs, play.disk, play.source, play.target)
            if rule:
                raise IllegalMove(rule.message)
        if end:
            raise Conflict(f"the game has ended at step {step}")
        if step == self._most_moves:
            raise Conflict(f"this game is full with {step:,} moves")
        if self._most_moves is not None and self._illegal_moves >= self._most_moves:
            raise Conflict(
                f"this game is full with {self._illegal_moves:,} illegal moves"
            )

    def _check_rules(self, play: Play) -> None:
        judge = self._judge
        foul = judge.foul_of(play.disk, play.source, play.target)
        if foul is None:
            return
        self._illegal_moves += 1
        if self._strict:
            self._end = End(judge.step, "illegal", str(foul), foul.attempt)
        raise IllegalMove(foul.rule.message)

    def _way_back(self) -> Route:
        if not self._can_undo:
            raise BadRequest("there is no move to take back")
        source, target, _ = ROUTES[self._can_undo[-1]]
        return Route(target, source, undo=True)

    def _add(self, route: Route, delay: float) -> None:
        self._judge.play(None, route.source, route.target)
        self._history.add(route, delay, self._judge.pegs)
        self._seconds = round(self._seconds + delay, 3)
        if route.undo:
            self._can_undo.pop()
        else:
            self._can_undo.append(CODES[route])

    def _finish(self, last_step: int | None) -> None:
        step = self._judge.step
        if last_step not in (None, step):
            raise Conflict(f"the game is at step {step}, not at step {last_step}")
        if self._end is None:
            self._end = end_at(step, self._judge.remaining)

    def _span(self, since: int, until: int) -> MoveSpan:
        history = self._history
        delay, last_alike = history.delay_after(since)
        until = min(until, last_alike, since - since % BLOCK + BLOCK)
        extras: dict[int, dict[str, Any]] = {
            step: {"undo": True} for step in history.undos(since, until)
        }
        waste = self._judge.first_wasteful
        if waste:
            extras[waste.step] = extras.get(waste.step, {}) | wasteful(waste.better)
        start, columns = history.pegs_at(since), history.columns(since, until)
        return PlayedSpan(since, until - since, delay, start, columns, extras)


def timed_routes(spans: Iterable[MoveSpan]) -> list[tuple[Route, float]]:
    """The moves as `Changes` holds them."""
    moves = []
    for span in spans:
        _, sources, targets = span.columns()
        for step, pegs in enumerate(zip(sources, targets, strict=True), span.step + 1):
            undo = "undo" in span.extras_at(step)
            moves.append((Route(*pegs, undo), span.delay))
    return moves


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
