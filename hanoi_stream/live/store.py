"""Where timelines are kept: names to timelines, with compare-and-set."""

import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

from hanoi_stream.errors import BadRequest, short_repr
from hanoi_stream.live.timeline import Timeline


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w .-]{0,63}", name):
        raise BadRequest(
            f"{short_repr(name)} is no session name; begin with a letter or digit, "
            "and use up to 64 letters, digits, spaces and _ . -"
        )
    return name


class Entry(NamedTuple):
    """A later write to the store has a higher revision."""

    timeline: Timeline
    revision: int


class Store(Protocol):
    """Methods raise Unavailable when the store cannot be reached, and Damaged for what it cannot read."""

    shared: bool
    """Whether other servers use it at the same time."""

    lead: float
    """Seconds by which a change is scheduled ahead, so that all who share the store hear of it in time."""

    known_until: float
    """Infinity, or the Unix time since which others may have changed the store unheard."""

    problem: str | None
    """What is wrong with the store at present, for the health check."""

    async def entries(self) -> dict[str, Entry]: ...

    async def get(self, name: str) -> Entry | None: ...

    async def put(
        self, name: str, timeline: Timeline, revision: int | None
    ) -> Entry | None:
        """Write, if `name` is still at `revision` (None: absent). Returns None if it is not."""

    async def delete(self, name: str) -> None: ...

    async def watch(self, tell: Callable[[dict[str, Entry] | None], None]) -> None:
        """Keep telling all entries as others change them, or None once they cannot be known."""
