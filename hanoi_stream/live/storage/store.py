"""What every store offers: names to timelines or games, with compare-and-set."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from hanoi_stream.live.games.classroom import Classroom
from hanoi_stream.live.games.journal import GameSetup, Journals
from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.live.sessions.timeline import Timeline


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


Stored = Timeline | GameSetup | Classroom


class Entry(NamedTuple):
    """What is stored under a name. A later write has a higher revision."""

    stored: Stored
    revision: int


OnChange = Callable[[dict[str, Entry] | None], None]
"""Called with all entries when others change them, or with None if they are unknown."""


class Hold(NamedTuple):
    """A game that a recorder has yet to write to its end."""

    name: str
    setup: GameSetup


class Holds(Protocol):
    """Keeps deleted games for a cluster's recorders. Methods raise Unavailable."""

    async def sign_in(self, recorder: str) -> None:
        """Hold all games, present and future. Call it again to stay signed in."""

    async def deleted_games(self, recorder: str) -> list[Hold]:
        """Return the recorder's holds on games that are deleted."""

    async def read(self, hold: Hold) -> LiveGame | None:
        """Return a deleted game, or None if nothing of it is stored. Raises Damaged."""

    async def let_go(self, recorder: str, hold: Hold) -> None:
        """Drop a hold. A deleted game's moves go with its last one."""


class Store(Protocol):
    """Keeps sessions and games by name.

    Methods raise Unavailable if it is out of reach, and Damaged for a bad entry.
    """

    clock: SteadyClock
    """The time in which its timelines are written."""

    shared: bool
    """Whether other servers use it at the same time."""

    lead: float
    """Seconds by which a change is scheduled ahead, so that all hear of it in time."""

    known_until: float
    """No change that this server has not heard of takes effect before this time."""

    @property
    def journals(self) -> Journals | None:
        """Where games' moves go, or None if the server's folder is to keep them."""

    @property
    def holds(self) -> Holds | None:
        """What keeps deleted games for recorders, or None if games are files."""

    @property
    def cut_off(self) -> bool: ...

    @property
    def problem(self) -> str | None:
        """What is wrong with it at present, for the health check."""

    async def entries(self) -> dict[str, Entry]: ...

    async def get(self, name: str) -> Entry | None: ...

    async def put(
        self, name: str, stored: Stored, revision: int | None
    ) -> Entry | None:
        """Write, if `name` is still at `revision` (None: absent). Else return None."""

    async def delete(self, name: str) -> None: ...

    def restore_clock(self) -> None:
        """At start-up, move the clock past all that the stored sessions have played."""

    async def run(self, on_change: OnChange) -> None:
        """Do the store's upkeep, for as long as the server runs."""
