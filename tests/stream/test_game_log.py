"""The game's log against a plain model of the rules of play."""

from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_stream import BadRequest, Conflict, Damaged, HanoiError, Puzzle
from hanoi_stream.client import local_game
from hanoi_stream.puzzle.plan import distance, places
from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.puzzle.spans import BLOCK, MoveSpan
from hanoi_stream.stream.game_log import Changes, GameLog, turns_of
from hanoi_stream.stream.history import Route, Turn
from hanoi_stream.stream.log import read_log
from hanoi_stream.wire.events import End
from hanoi_stream.wire.plays import Play
from tests.games import shuttle
from tests.puzzles import puzzles

PEG = st.sampled_from("ABC")
COUNT = st.integers(0, 2)
MOVES = st.tuples(st.just("move"), PEG, PEG) | st.just(("undo",))
PLAYS = st.builds(
    lambda move, refused, hints: Play(*move, refused=refused, hints=hints),
    MOVES,
    COUNT,
    COUNT,
)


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
    copy.replay(Changes(turns_of(log.draft_spans(0)), log.state.illegal_moves))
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


def test_each_try_and_hint_is_told_once_by_the_event_after_it():
    log = GameLog(Puzzle.tower(2), "a")
    plays = [
        Play("move", "B", "C", refused=5),  # a refused request's own counts come again
        Play("move", "A", "C", refused=2, hints=1),
        Play("move", "A", "C", step=1, refused=2, hints=1),
        Play("undo"),
        Play("move", "A", "A"),
        Play("end", hints=3),
        Play("end", hints=3),
    ]
    play_all(log, plays)
    log.commit()
    events = [*moves_of(log), log.state.end]
    assert [(each.refused, each.hints) for each in events] == [(3, 1), (0, 0), (1, 3)]
    state = log.state
    assert (state.illegal_moves, state.hints, state.wasteful_moves) == (4, 4, 2)


def test_waiting_for_an_answer_is_not_the_players_time(monkeypatch):
    clock = iter([0, 1, 18, 20, 40])
    monkeypatch.setattr(local_game, "time", SimpleNamespace(monotonic=clock.__next__))
    effort, delays = local_game.Effort(), []
    # The first two wait long for their answers. The third was typed meanwhile.
    for typed_at in (None, None, 20.5):
        play = effort.added_to(Play("undo"), typed_at)
        delays.append(play.delay)
        effort.settle(play)
        if typed_at is None:
            effort.note_answer()
    assert delays == [1, 2, 0.5]


def test_a_delay_that_is_left_out_counts_from_the_move_before():
    log = GameLog(Puzzle.tower(3), "a")
    log.play(Play("move", "A", "C", delay=17), 0.1)
    log.play(Play("move", "A", "B"), 2.1)
    log.play(Play("move", "C", "B", delay=0.5), 60)
    log.play(Play("undo"), 61)
    log.commit()
    assert [move.delay for move in moves_of(log)] == [17, 2, 0.5, 1]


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
        log.replay(Changes([Turn(route, 0.0)], 0, end))
    assert log.draft.step == 0
