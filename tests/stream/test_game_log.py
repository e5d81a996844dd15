"""The game's log against a plain model of the rules of play."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_stream import BadRequest, Conflict, Damaged, HanoiError, Puzzle
from hanoi_stream.puzzle.plan import distance, places
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import BLOCK, MoveSpan
from hanoi_stream.stream.game_log import Changes, GameLog, timed_routes
from hanoi_stream.stream.history import Route
from hanoi_stream.stream.log import read_log
from hanoi_stream.wire.events import End
from hanoi_stream.wire.plays import Play
from tests.games import shuttle
from tests.puzzles import puzzles

PEG = st.sampled_from("ABC")
PLAYS = st.builds(Play, st.just("move"), PEG, PEG) | st.just(Play("undo"))


def moves_of(log, since=0):
    spans = (found for found in read_log(log, since) if isinstance(found, MoveSpan))
    return [move for span in spans for move in span.moves()]


def play_all(log, plays, seconds=0.0):
    for play in plays:
        with suppress(HanoiError):
            log.play(play, seconds)


@given(puzzles())
def test_the_distance_is_the_length_of_the_solve(puzzle):
    assert distance(places(puzzle.start), places(puzzle.goal)) == Solution(puzzle).total


@given(puzzles(4), st.lists(st.tuples(st.lists(PLAYS, max_size=9), st.booleans())))
def test_what_is_rolled_back_leaves_no_trace(puzzle, batches):
    log, plain = GameLog(puzzle, "a"), GameLog(puzzle, "a")
    for seconds, (plays, is_kept) in enumerate(batches):
        seen = log.hello, log.state, moves_of(log)
        play_all(log, plays, seconds / 7)
        assert (log.hello, log.state, moves_of(log)) == seen
        if is_kept:
            play_all(plain, plays, seconds / 7)
            log.commit()
            plain.commit()
        else:
            log.rollback()
    assert (log.draft, moves_of(log)) == (plain.draft, moves_of(plain))

    copy = GameLog(puzzle, "a")
    copy.replay(Changes(timed_routes(log.draft_spans(0)), log.state.illegal_moves))
    assert (copy.state, moves_of(copy)) == (log.state, moves_of(log))


@given(puzzles(4), st.lists(PLAYS, min_size=20))
def test_an_undo_returns_to_the_position_before_the_newest_standing_move(puzzle, plays):
    log = GameLog(puzzle, "a")
    play_all(log, plays)
    log.commit()
    standing = []
    for move in moves_of(log):
        if move.undo:
            assert move.after == standing.pop()
        else:
            standing.append(move.before)
    for _ in standing:
        log.play(Play("undo"), 0)
    assert log.draft.pegs == puzzle.start
    with pytest.raises(BadRequest):
        log.play(Play("undo"), 0)


def test_any_step_of_a_long_game_can_be_read():
    log = GameLog(Puzzle.tower(3), "a")
    for step, route in enumerate(shuttle(3 * BLOCK)):
        log.play(Play("move", *route), step // 500)
    log.commit()
    moves = moves_of(log)
    assert [move.step for move in moves if move.delay] == list(range(501, 3002, 500))
    for since in (3 * BLOCK - 1, BLOCK, 1, BLOCK - 1, 2000):
        assert log.pegs_at(since) == moves[since].before
        assert moves_of(log, since) == moves[since:]


def test_only_the_same_move_is_a_retry():
    log = GameLog(Puzzle.tower(3), "a")
    play_all(log, [Play("move", "A", "B"), Play("undo"), Play("end")])
    ended = log.draft
    for retry in (
        Play("move", "A", "B", step=1),
        Play("undo", step=2),
        Play("end", step=2),
    ):
        log.play(retry, 9)
    for other in (
        Play("move", "B", "A", step=2),
        Play("move", "A", "A", step=0),
        Play("move", "A", "B", step=3),
        Play("undo", step=1),
        Play("undo"),
        Play("end", step=1),
    ):
        with pytest.raises(Conflict):
            log.play(other, 9)
    assert log.draft == ended


@pytest.mark.parametrize(
    ("route", "end"),
    [
        (Route("B", "C"), None),
        (Route("A", "B", undo=True), None),
        (Route("A", "B"), End(2, "stopped")),
    ],
)
def test_changes_that_do_not_follow_are_damage(route, end):
    log = GameLog(Puzzle.tower(3), "a")
    with pytest.raises(Damaged):
        log.replay(Changes([(route, 0.0)], 0, end))
    assert log.draft.step == 0
