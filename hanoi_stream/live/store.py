"""Where timelines are kept: names to timelines, with compare-and-set."""

from typing import NamedTuple, Protocol

from hanoi_stream.live.timeline import Timeline


class Entry(NamedTuple):
    """A later write to the store has a higher revision."""

    timeline: Timeline
    revision: int


class Store(Protocol):
    """Methods raise Unavailable when the store cannot be reached, and Damaged for what it cannot read."""

    lead: float
    """Seconds by which a change is scheduled ahead, so that all who share the store hear of it in time."""

    problem: str | None
    """What is wrong with the store at present, for the health check."""

    async def entries(self) -> dict[str, Entry]: ...

    async def get(self, name: str) -> Entry | None: ...

    async def put(self, name: str, timeline: Timeline, revision: int | None) -> Entry | None:
        """Write, if `name` is still at `revision` (None: absent). Returns None if it is not."""

    async def delete(self, name: str) -> None: ...
