"""What the server counts, and the log of the requests that it refuses."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from prometheus_client import (
    CollectorRegistry,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from hanoi_stream.server.capacity import Capacity


@dataclass
class Counts:
    moves_sent: int = 0
    stalls_dropped: int = 0
    refusals: Counter[str] = field(default_factory=Counter)


class Metrics(Collector):
    """The text of `/metrics`.

    `recorder_lags` gives the moves that are not yet written, for each session.
    """

    def __init__(
        self,
        counts: Counts,
        capacity: Capacity,
        recorder_lags: Callable[[], dict[str, int]],
    ) -> None:
        self._counts = counts
        self._capacity = capacity
        self._recorder_lags = recorder_lags
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        counts = self._counts
        yield GaugeMetricFamily(
            "hanoi_stream_subscribers", "Open streams.", self._capacity.subscribers
        )
        yield CounterMetricFamily(
            "hanoi_stream_moves_sent", "Moves sent to subscribers.", counts.moves_sent
        )
        yield CounterMetricFamily(
            "hanoi_stream_stalls_dropped",
            "Clients dropped for not reading.",
            counts.stalls_dropped,
        )

        refusals = CounterMetricFamily(
            "hanoi_stream_refusals", "Requests refused.", labels=["code"]
        )
        for code, count in sorted(counts.refusals.items()):
            refusals.add_metric([code], count)
        yield refusals

        lags = GaugeMetricFamily(
            "hanoi_stream_recorder_lag_moves",
            "Moves that are due but not yet recorded.",
            labels=["session"],
        )
        for name, moves in self._recorder_lags().items():
            lags.add_metric([name], moves)
        yield lags


log = logging.getLogger(__name__)

LINES_A_MINUTE = 60


class Refusals:
    def __init__(
        self, counts: Counts, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._counts = counts
        self._now = now
        self._minute_ends = now()
        self._this_minute = 0

    def add(self, peer: str, code: str, reason: str) -> None:
        self._counts.refusals[code] += 1
        if self._now() >= self._minute_ends:
            self._minute_ends, self._this_minute = self._now() + 60, 0
        self._this_minute += 1
        if self._this_minute <= LINES_A_MINUTE:
            # A foreign origin is often one that the operator has yet to allow.
            level = logging.WARNING if code == "forbidden" else logging.INFO
            log.log(level, "refused %s: %s: %s", peer, code, reason)
        elif self._this_minute == LINES_A_MINUTE + 1:
            log.warning("further refusals in this minute are only counted, in /metrics")
