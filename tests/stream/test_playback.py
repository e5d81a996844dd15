"""Pacing, on an event loop whose clock jumps instead of waiting, so that no test depends on speed."""

import asyncio
from dataclasses import replace
from itertools import pairwise

import pytest

from hanoi_stream import BadRequest, End, Puzzle, solve
from hanoi_stream.stream.playback import TICK, Pace, Playback
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog
from hanoi_stream.wire.runs import last_step, runs_of
from tests.support import LAST

OVERSLEEP = 0.0005


class JumpingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__()
        self.now = 0.0
        select = self._selector.select

        def jump(timeout):
            self.now += timeout + OVERSLEEP if timeout else 0
            return select(0)

        self._selector.select = jump

    def time(self):
        return self.now


def arrivals(track, pace, **window):
    """When each run came, and the step that it reached."""

    async def play():
        async with Playback(track, pace).open(Subscription(**window)) as feed:
            now = asyncio.get_running_loop().time
            return [
                (now(), last_step(item))
                async for item in feed.items
                if not isinstance(item, End)
            ]

    with asyncio.Runner(loop_factory=JumpingLoop) as runner:
        return runner.run(play())


class Delayed(SolveLog):
    def __init__(self, *delays):
        super().__init__(Puzzle.tower(8))
        self.moves = [
            replace(m, delay=d)
            for d, m in zip(delays, solve(Puzzle.tower(8)), strict=False)
        ]

    def read(self, since):
        yield from runs_of(self.moves[since:])
        yield End(len(self.moves), "stopped")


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
    assert [
        time for time, _ in arrivals(Delayed(1.0, 3600.0, 0.5), pace)
    ] == pytest.approx(times, abs=TICK)


@pytest.mark.parametrize("rate", [100, 5000])
def test_lateness_does_not_add_up_over_10_000_moves(rate):
    times = arrivals(SolveLog(Puzzle.tower(64)), Pace(rate), since=LAST - 10_000)
    lateness = [round(time - (step - LAST + 10_000) / rate, 9) for time, step in times]
    assert 0 <= min(lateness) <= max(lateness) <= TICK + OVERSLEEP
    assert times[-1][1] == LAST


def test_fps_sends_the_latest_move_and_always_the_last():
    times = arrivals(SolveLog(Puzzle.tower(64)), Pace(10**6), fps=10, limit=2_345_678)
    assert times[-1][1] == 2_345_678
    assert all(b[0] - a[0] >= 0.1 for a, b in pairwise(times))
    assert all(abs(step - time * 10**6) <= 1 for time, step in times[:-1])


def test_fps_does_not_hold_a_move_back_through_a_pause():
    times = arrivals(Delayed(0.01, 0.02, 0.03, 4.0), Pace(), fps=2)
    assert [step for _, step in times] == [1, 3, 4]
    assert [time for time, _ in times] == pytest.approx([0.01, 0.51, 4.06], abs=TICK)


def test_fps_needs_a_pace():
    with pytest.raises(BadRequest, match="paced"):
        arrivals(SolveLog(Puzzle.tower(3)), Pace(0), fps=10)
