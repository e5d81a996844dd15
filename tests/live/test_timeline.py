import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_stream import BadRequest, Puzzle
from hanoi_stream.live.sessions.timeline import MAX_SEGMENTS, Timeline
from hanoi_stream.live.storage.stored import load_stored, stored_fields
from hanoi_stream.stream.log import SolveLog
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import to_json
from hanoi_stream.wire.events import Clock
from tests.support import LAST


def new(since=0, rate=2.0):
    return Timeline.new(
        SolveLog(Puzzle.tower(64)).hello, Subscription(since), rate, False, 0.0
    )


def delays(timeline, since, until):
    return [timeline.delay_after(step)[0] for step in range(since, until)]


def dump_timeline(timeline):
    return to_json(stored_fields(timeline)).encode()


def test_a_pause_shows_in_the_next_delay():
    timeline = (
        new().resumed(100).paused(101.25).resumed(110).stepped(110.75).stepped(113)
    )
    assert delays(timeline, 0, 5) == [0.5, 0.5, 9.5, 0.25, 2.25]
    assert [
        timeline.step_at(time) for time in (99, 100.5, 109, 110.5, 112, 113, 999)
    ] == [
        0,
        1,
        2,
        3,
        4,
        5,
        5,
    ]
    assert timeline.due(6) == math.inf


def test_it_is_exact_at_the_last_step_and_stops_there():
    timeline = new(LAST - 3).resumed(10)
    assert [timeline.step_at(time) for time in (10.5, 11.4, 1e9)] == [
        LAST - 2,
        LAST - 1,
        LAST,
    ]
    assert timeline.stepped(50).clock.step == LAST


EDITS = st.sampled_from(
    [
        Timeline.paused,
        Timeline.resumed,
        Timeline.stepped,
        Timeline.held,
        Timeline.stepped_back,
    ]
) | st.floats(0.5, 20).map(lambda rate: lambda timeline, at: timeline.at_rate(at, rate))


@given(st.lists(st.tuples(EDITS, st.floats(0, 3)), max_size=25))
def test_no_change_rewrites_the_past(changes):
    timeline, now = new().resumed(0), 0.0
    for edit, seconds in changes:
        now += seconds
        step, changed = timeline.step_at(now), edit(timeline, now)
        assert delays(changed, 0, step) == delays(timeline, 0, step)
        makes_a_move = edit is Timeline.stepped and timeline.focus_at(now) is None
        assert changed.step_at(now) - step == makes_a_move
        # A change that is scheduled ahead must leave the time before it alone.
        assert changed.step_at(now - 0.2) == timeline.step_at(now - 0.2) or step == 0
        timeline = changed
    step = timeline.step_at(now)
    assert sum(delays(timeline, 1, step)) == pytest.approx(
        timeline.due(step) - timeline.due(1) if step else 0
    )
    assert load_stored(dump_timeline(timeline)) == timeline


def test_old_changes_fold_into_a_mean_and_the_newest_1000_stay_exact():
    timeline = new()
    for number in range(1500):
        timeline = timeline.stepped(number**2)
    assert len(timeline.segments) == MAX_SEGMENTS
    assert delays(timeline, 500, 1500) == [
        2 * number - 1 for number in range(500, 1500)
    ]
    assert sum(delays(timeline, 0, 1500)) == pytest.approx(0.5 + 1499**2)
    assert load_stored(dump_timeline(timeline)) == timeline


def at_step_10():
    """Running at 2 moves a second, with step 10 made at time 105."""
    return new().resumed(100)


def test_a_focus_is_shown_while_the_present_stands_still():
    timeline = at_step_10().sought(105, 4)
    assert timeline.clock == Clock(10, 105, 2.0, True, 4)
    assert timeline.stepped_back(106).stepped_back(107).clock.focus == 2
    assert timeline.sought(106, 0).stepped_back(107).clock.focus == 0
    assert timeline.stepped(106).clock == Clock(10, 106, 2.0, True, 5)
    arrived = timeline.sought(106, 9).stepped(107)
    assert arrived.clock == Clock(10, 107, 2.0, True, None)
    assert delays(arrived.stepped(108), 10, 11) == [3]


def test_a_running_focus_arrives_and_then_the_moves_go_on():
    timeline = at_step_10().sought(105, 4).resumed(110)
    assert timeline.clock == Clock(10, 113, 2.0, False, 4)
    times = (110, 111.4, 112.9, 113, 113.5)
    assert [timeline.focus_at(time) for time in times] == [4, 6, 9, None, None]
    assert [timeline.step_at(time) for time in times] == [10, 10, 10, 10, 11]
    assert (timeline.due(11), timeline.changed_at) == (113.5, 110)
    assert delays(timeline, 10, 12) == [8.5, 0.5]


def test_pause_and_rate_act_on_a_running_focus_at_once():
    timeline = at_step_10().sought(105, 4).resumed(110)
    assert timeline.paused(111).clock == Clock(10, 111, 2.0, True, 6)
    faster = timeline.at_rate(111, 8.0)
    assert faster.clock == Clock(10, 111.5, 8.0, False, 6)
    assert delays(faster, 10, 11) == [6.625]


def test_a_seek_past_the_present_makes_the_moves_at_once():
    timeline = at_step_10().sought(105, 4).sought(120, 1010)
    assert (timeline.step_at(119), timeline.step_at(120)) == (10, 1010)
    assert timeline.clock == Clock(1010, 120, 2.0, True, None)
    assert set(delays(timeline, 10, 1010)) == {0.5}
    with pytest.raises(BadRequest, match="create --since"):
        timeline.sought(121, 2011)
    with pytest.raises(BadRequest, match="step must be 5 to"):
        new(since=5).sought(0, 4)


def test_back_at_the_first_step_only_pauses():
    timeline = new(since=5).stepped_back(1)
    assert (timeline.clock, timeline.waits_for) == (Clock(5, 1, 2.0, True, None), None)
