"""The subscriber and its playheads, on a made-up clock."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest

from hanoi_stream import BadRequest, Damaged, End, Puzzle
from hanoi_stream.live.sessions.schedule import Schedule
from hanoi_stream.live.sessions.timeline import Timeline
from hanoi_stream.puzzle.spans import BLOCK
from hanoi_stream.stream.log import SolveLog
from hanoi_stream.stream.playhead import UNPACED, Pace
from hanoi_stream.stream.subscriber import TICK, Subscriber, locate, subscribe
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.events import Clock
from tests.support import LAST

OVERSLEEP = 0.0005
ENDLESS = SolveLog(Puzzle.tower(64))


class Scripted(SolveLog):
    """One move for each delay, and then `ending`: an End, an error, or None."""

    def __init__(self, delays, ending="stopped"):
        super().__init__(Puzzle.tower(20))
        self.delays, self.ending = list(delays), ending
        self.hello = replace(self.hello, total=ending and len(self.delays))

    def read(self, step):
        if step < len(self.delays):
            return super().read(step).cut(step, step + 1, self.delays[step])
        if isinstance(self.ending, Exception):
            raise self.ending
        return self.ending and End(step, self.ending)


def drive(subscriber, now=0.0, until=1e9, poll_seconds=0.0):
    """Yields the time of each event, and the event."""
    while not subscriber.finished and now <= until:
        update = subscriber.poll(now)
        subscriber.advance(update)
        if update.event:
            yield now, update.event
        if update.ask_again > now:
            now = update.ask_again + OVERSLEEP
        now += poll_seconds


def arrivals(log, pace, **part):
    """When each span came, and the step that it reached."""
    *spans, _ = drive(subscribe(log, pace, Subscription(**part), 0.0))
    return [(time, span.last_step) for time, span in spans]


@pytest.mark.parametrize(
    ("pace", "times"),
    [
        (Pace(), [1, 6, 6.5]),
        (Pace(max_wait=0), [1, 3601, 3601.5]),
        (Pace(speed=2, max_wait=3), [0.5, 2, 2.25]),
        (Pace(rate=0.1), [10, 20, 30]),
        (Pace(rate=0), [0, 0, 0]),
    ],
)
def test_speed_rate_and_max_wait(pace, times):
    came = arrivals(Scripted([1.0, 3600.0, 0.5]), pace)
    assert [time for time, _ in came] == pytest.approx(times, abs=TICK)


@pytest.mark.parametrize("rate", [100, 5000])
@pytest.mark.parametrize("log", [ENDLESS, Scripted([0.0] * 10_000)])
def test_lateness_does_not_add_up_over_10_000_moves(log, rate):
    since = log.hello.total - 10_000
    came = arrivals(log, Pace(rate), since=since)
    lateness = [round(time - (step - since) / rate, 9) for time, step in came]
    assert 0 <= min(lateness) <= max(lateness) <= TICK + OVERSLEEP
    assert came[-1][1] == log.hello.total


def test_fps_sends_the_latest_move_and_always_the_last():
    came = arrivals(ENDLESS, Pace(10**6), fps=10, limit=2_345_678)
    assert came[-1][1] == 2_345_678
    assert all(b[0] - a[0] >= 0.1 for a, b in pairwise(came))
    assert all(abs(step - time * 10**6) <= 1 for time, step in came[:-1])


def test_fps_does_not_hold_a_move_back_through_a_pause():
    came = arrivals(Scripted([0.01, 0.02, 0.03, 4.0]), Pace(), fps=2)
    assert [step for _, step in came] == [1, 3, 4]
    assert [time for time, _ in came] == pytest.approx([0.01, 0.51, 4.06], abs=TICK)


def test_fps_shows_progress_through_a_log_that_is_slow_to_read():
    subscriber = subscribe(Scripted([0.0] * 1000), Pace(), Subscription(fps=8), 0.0)
    *spans, _ = drive(subscriber, poll_seconds=1 / 1024)
    assert [span.last_step for _, span in spans] == [*range(129, 1000, 129), 1000]


def test_fps_needs_a_pace():
    with pytest.raises(BadRequest, match="paced"):
        arrivals(ENDLESS, UNPACED, fps=10)


@pytest.mark.parametrize("fps", [None, 1])
def test_the_last_good_move_comes_before_the_damage(fps):
    log, steps = Scripted([0.01] * 50, Damaged("here")), []
    with pytest.raises(Damaged, match="here"):
        for _, span in drive(subscribe(log, Pace(), Subscription(fps=fps), 0.0)):
            steps.append(span.last_step)
    assert steps[-1] == 50


def test_a_limit_that_stops_at_the_damage_does_not_meet_it():
    log = Scripted([0.0] * 5, Damaged("here"))
    *_, (_, end) = drive(subscribe(log, UNPACED, Subscription(limit=5), 0.0))
    assert end == End(5, "limit")


def test_a_growing_log_is_asked_again_until_it_ends():
    log = Scripted([0.0], ending=None)
    subscriber = subscribe(log, UNPACED, Subscription(), 0.0)
    assert [span.last_step for _, span in drive(subscriber, until=10)] == [1]
    log.delays.append(0.0)
    log.ending = "unfinished"
    (_, span), (_, end) = drive(subscriber, now=10)
    assert (span.last_step, end) == (2, End(2, "unfinished"))


def test_polling_changes_nothing_and_gives_a_block_at_most():
    subscriber = subscribe(ENDLESS, UNPACED, Subscription(since=5), 0.0)
    update = subscriber.poll(0.0)
    assert subscriber.poll(0.0) == update
    assert (update.event.step, update.event.last_step) == (5, BLOCK)
    assert update.backlog == LAST - BLOCK


def live(log=ENDLESS, last=None, known_until=lambda: math.inf, **part):
    """A subscriber of a session that runs at 2 moves a second from time 100."""
    timeline = Timeline.new(log.hello, Subscription(limit=last), 2.0, True, 0.0)
    schedule = Schedule(timeline.resumed(100), known_until)
    subscription = Subscription(**part)
    hello = locate(replace(log.hello, total=timeline.last), log, subscription)
    return Subscriber(hello, log, schedule, subscription), schedule


def test_a_live_subscriber_gets_the_clock_and_then_the_sessions_delays():
    subscriber, schedule = live(Scripted([9.0] * 4))
    assert next(drive(subscriber, now=100)) == (100, Clock(0, 100, 2.0, False))
    schedule.timeline = schedule.timeline.paused(101.25).resumed(110)
    (_, clock), *spans, (_, end) = drive(subscriber, now=200)
    assert clock == Clock(2, 110, 2.0, False)
    assert [span.delay for _, span in spans] == [0.5, 0.5, 9.5, 0.5]
    assert end == End(4, "stopped")


def test_a_subscriber_who_is_far_behind_hears_of_a_change_at_once():
    subscriber, schedule = live()
    events = drive(subscriber, now=1e6)
    assert next(events)[1].paused is False
    assert next(events)[1].last_step == BLOCK
    schedule.timeline = schedule.timeline.paused(1e6)
    assert next(events)[1].paused is True


@pytest.mark.parametrize(("limit", "time"), [(0, 105), (1, 105.5)])
def test_a_subscriber_ahead_of_the_clock_waits_for_it(limit, time):
    *_, last = drive(live(since=10, limit=limit)[0], now=100)
    assert last == (pytest.approx(time, abs=TICK), End(10 + limit, "limit"))


def test_a_session_that_is_a_part_of_its_log_ends_by_limit():
    *_, (_, end) = drive(live(last=3)[0], now=200)
    assert end == End(3, "limit")


def test_a_session_whose_log_was_cut_short_says_so():
    log = Scripted([0.0] * 5)
    subscriber, _ = live(log)
    del log.delays[3:]
    with pytest.raises(Damaged, match="cut short at step 3 of 5"):
        list(drive(subscriber, now=200))


def test_fps_jumps_to_a_sessions_present():
    log = Scripted([0.0] * 10_000)
    _, (time, span) = drive(live(log, fps=1)[0], 2100, 2100.5, poll_seconds=0.1)
    assert (span.last_step, span.count) == (4000, 1)
    assert time < 2100.3


@pytest.mark.parametrize("hold", ["changing_at", "stopped_at", "known_until"])
def test_nobody_passes_a_time_after_which_the_schedule_is_uncertain(hold):
    known_until = 102 if hold == "known_until" else math.inf
    subscriber, schedule = live(known_until=lambda: known_until)
    if hold != "known_until":
        setattr(schedule, hold, 102)
    *_, (_, span) = drive(subscriber, now=110, until=111)
    assert span.last_step == 4
    schedule.changing_at = schedule.stopped_at = known_until = math.inf
    assert subscriber.poll(111).event.last_step == 22
