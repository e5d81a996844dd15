"""A server's live sessions by name, kept in step with the store."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from hanoi_stream.errors import (
    Damaged,
    Exists,
    NotFound,
    Replaced,
    Unavailable,
    short_repr,
)
from hanoi_stream.live.clock import SteadyClock
from hanoi_stream.live.session import Session
from hanoi_stream.live.store import Entry, Store, checked_name
from hanoi_stream.live.timeline import Broadcast, Timeline
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.stream.track import MoveLog, SolveLog

MAX_SESSIONS = 1000
_CUT_OFF = "this node is cut off from its store; try again, or try another node"


class Sessions:
    """`open_file` opens what a session broadcasts. `on_session` is told of each session that appears."""

    def __init__(
        self, store: Store, open_file: Callable[[Broadcast, Puzzle], MoveLog]
    ) -> None:
        self.store = store
        self.clock = SteadyClock()
        self.on_session: Callable[[Session], None] = lambda session: None
        self._open_file = open_file
        self._sessions: dict[str, Session] = {}

    def __iter__(self) -> Iterator[Session]:
        return iter([self._sessions[name] for name in sorted(self._sessions)])

    def check_informed(self) -> None:
        """A client takes `replaced` and `not-found` for final, so they must not rest on old news."""
        if self.store.known_until < math.inf:
            raise Unavailable(_CUT_OFF)

    async def find(self, name: str) -> Session:
        self.check_informed()
        if session := self._sessions.get(name):
            return session
        # Another server may have made it a moment ago.
        if entry := await self.store.get(name):
            return self._adopt(name, entry)
        raise NotFound(
            f"there is no live session {short_repr(name)}; see `hanoi-stream session list`"
        )

    def match(self, entries: dict[str, Entry] | None) -> None:
        """Take on what the store holds. With None, send the subscribers off to a server that knows."""
        if entries is None:
            self.close(_CUT_OFF)
            return
        for name in self._sessions.keys() - entries.keys():
            self._drop(name, "was deleted, or the store has lost it")
        for name, entry in entries.items():
            self._adopt(name, entry)

    async def release(self) -> None:
        """Open the sessions' files, and only then let go of the clocks that a shutdown held."""
        for session in self._own():
            session.load()
        for session in self._own():
            self.clock.not_before(session.timeline.clock.at)
            await session.change(lambda timeline, at: timeline.released(at, "restart"))

    async def hold(self) -> None:
        for session in self._own():
            await session.change(Timeline.held)

    def close(self, why: str = "the server is shutting down") -> None:
        while self._sessions:
            self._sessions.popitem()[1].close(Unavailable(why))

    async def create(
        self, name: str, timeline: Timeline, *, replacing: Entry | None = None
    ) -> Session:
        if len(self._sessions) >= MAX_SESSIONS and name not in self._sessions:
            raise Unavailable(
                f"the limit of {MAX_SESSIONS} sessions is reached; delete one first"
            )
        entry = await self.store.put(
            checked_name(name), timeline, replacing.revision if replacing else None
        )
        if entry is None:
            raise Exists(
                f"session {name} exists; delete it first, or choose another name"
            )
        return self._adopt(name, entry)

    async def delete(self, name: str) -> None:
        with suppress(Damaged):
            await self.find(name)
        await self.store.delete(name)
        self._drop(name, "was deleted")

    def _own(self) -> list[Session]:
        """Those whose clocks stop with this server."""
        return [] if self.store.shared else list(self)

    def _drop(self, name: str, fate: str) -> None:
        if session := self._sessions.pop(name, None):
            session.close(NotFound(f"session {name} {fate}"))

    def _adopt(self, name: str, entry: Entry) -> Session:
        session = self._sessions.get(name)
        if session and session.timeline.id == entry.timeline.id:
            session.adopt(entry)
            return session
        if session:
            session.close(
                Replaced(f"session {name} was made anew; start again without id")
            )
        session = Session(
            name,
            entry,
            self.store,
            self.clock,
            partial(self._open_track, entry.timeline),
        )
        self._sessions[name] = session
        self.on_session(session)
        return session

    def _open_track(self, timeline: Timeline) -> MoveLog:
        if timeline.broadcast:
            return self._open_file(timeline.broadcast, timeline.puzzle)
        return SolveLog(timeline.puzzle)
