"""When the frames of an animation are shown.

Each move takes its delay: first a rest, and then the disk's flight. A GIF counts in
ticks of 10 ms, and browsers slow down a frame that is shorter than two. So where moves
come faster than that, some are left out, and the whole still takes the right time.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

TICKS_A_SECOND = 100

_FEWEST_TICKS = 2
_MOST_TICKS = 2**16 - 1
_FIRST_REST = 1.0
_LAST_REST = 0.5
_FLIGHT_SHARE = 0.8  # of a move's delay
_LONGEST_FLIGHT = 0.7
_FLIGHT_FRAME = 0.03
_MOST_FRAMES = 6000  # it bounds the work: long animations fly less smoothly


class Exposure(NamedTuple):
    """One frame of an animation, and for how many ticks it is shown.

    `done` moves are made, and the next one has come a `share` of its way.
    """

    done: int
    share: float
    ticks: int


def plan_frames(delays: Sequence[float]) -> Iterator[Exposure]:
    """All frames, from a rest at the start to a rest after the last landing."""
    shown = 0, 0.0
    since = 0
    for seconds, done, share in _moments(delays):
        now = round(seconds * TICKS_A_SECOND)
        if now - since >= _FEWEST_TICKS:
            yield Exposure(*shown, min(now - since, _MOST_TICKS))
            since = now
        shown = done, share


def _moments(delays: Sequence[float]) -> Iterator[tuple[float, int, float]]:
    """The time, the moves done and the share, whenever there is something new."""
    landing = _FIRST_REST
    for done, delay in enumerate(delays):
        landing += min(delay, _MOST_TICKS / TICKS_A_SECOND)
        flight = min(_FLIGHT_SHARE * delay, _LONGEST_FLIGHT)
        count = min(int(flight / _FLIGHT_FRAME), _MOST_FRAMES // len(delays))
        for number in range(1, count):
            share = number / count
            yield landing - (1 - share) * flight, done, share
        yield landing, done + 1, 0.0
    yield landing + _LAST_REST, len(delays), 0.0
