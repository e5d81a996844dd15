"""Refused requests: each is counted, but a flood of them cannot fill the log."""

import logging
import time
from collections.abc import Callable

from hanoi_stream.server.metrics import Counts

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
