"""What a session and a game have in common: a named run that many follow at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy

import anyio

from hanoi_stream.errors import HanoiError
from hanoi_stream.stream.subscriber import Subscriber
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import Fields

_LONGEST_SLEEP = 5.0  # the wall clock may jump ahead meanwhile


class LiveStream(ABC):
    """A named run that many subscribers follow at once.

    `closed` is why it is gone, once it is. `changes` counts its wake-ups.
    """

    def __init__(
        self, name: str, id: str, created: float, now: Callable[[], float]
    ) -> None:
        self.name = name
        self.id = id
        self.created = created
        self.now = now
        self.closed: HanoiError | None = None
        self.changes = 0
        self._changed = anyio.Event()

    @property
    @abstractmethod
    def moves_made(self) -> int: ...

    @property
    @abstractmethod
    def is_broken(self) -> bool:
        """Whether its moves cannot be read."""

    @abstractmethod
    def present(self) -> int:
        """The step that it stands at now."""

    @abstractmethod
    def status(self) -> Fields:
        """Its fields in an `ok`."""

    @abstractmethod
    def subscribe(self, subscription: Subscription) -> Subscriber:
        """Return a new subscriber. Raises a HanoiError."""

    def check_open(self) -> None:
        if self.closed:
            # A copy, since one error raised many times would keep every traceback.
            raise copy(self.closed)

    async def wait(self, until: float) -> None:
        """Sleep until then, or until the stream changes or closes."""
        if not self.closed:
            with anyio.move_on_after(min(until - self.now(), _LONGEST_SLEEP)):
                await self._changed.wait()

    def close(self, reason: HanoiError) -> None:
        self.closed = reason
        self._wake()

    def _wake(self) -> None:
        self.changes += 1
        self._changed.set()
        self._changed = anyio.Event()
