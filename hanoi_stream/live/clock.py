"""Unix time that never goes back."""

import time


class SteadyClock:
    """Follows the wall clock forwards. When that steps back, this goes on at the monotonic clock's pace."""

    def __init__(self) -> None:
        self._offset = float("-inf")

    def now(self) -> float:
        return self.not_before(time.time())

    def not_before(self, moment: float) -> float:
        """The time, moved on to `moment` for good if it is earlier."""
        steady = time.monotonic()
        self._offset = max(self._offset, moment - steady)
        return steady + self._offset
