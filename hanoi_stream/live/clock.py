"""Unix time that never goes back."""

import math
import time


class SteadyClock:
    """Follows the wall clock forwards, and keeps its own pace if that steps back."""

    def __init__(self) -> None:
        self._offset = -math.inf

    def now(self) -> float:
        return self.not_before(time.time())

    def not_before(self, moment: float) -> float:
        """Return the time, after moving it on to `moment` if it is earlier."""
        steady = time.monotonic()
        self._offset = max(self._offset, moment - steady)
        return steady + self._offset
