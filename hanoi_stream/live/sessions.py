"""A server's live sessions by name, kept in step with the store."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

import anyio

from hanoi_stream.errors import (
    Damaged,
    Exists,
    HanoiError,
    NotFound,
    Replaced,
    Unavailable,
    short_repr,
)
from hanoi_stream.live.names import normalize
from hanoi_stream.live.schedule import Schedule
from hanoi_stream.live.session import Session
from hanoi_stream.live.store import Entry, Store
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.stream.log import MoveLog

MAX_SESSIONS = 1000
_CUT_OFF = "this node is cut off from its store; try again, or try another node"

Edit = Callable[[Timeline, float], Timeline]
"""Changes a timeline, with effect from the given time."""


class Sessions:
    """`open_log` opens what a timeline plays. `on_session` hears of each new one."""

    def __init__(self, store: Store, open_log: Callable[[Timeline], MoveLog]) -> None:
        self.store = store
        self.on_session: Callable[[Session], None] = lambda session: None
        self._open_log = open_log
        self._sessions: dict[str, Session] = {}
        self._changing = anyio.Lock()
        self._welcoming = anyio.Lock()

    def __iter__(self) -> Iterator[Session]:
        return iter([self._sessions[name] for name in sorted(self._sessions)])

    def check_connected(self) -> None:
        if self.store.cut_off:
            raise Unavailable(_CUT_OFF)

    async def find(self, name: str) -> Session:
        """Raises NotFound, Damaged or Unavailable."""
        self.check_connected()
        name = await self.stored_name(name)
        # A client takes `replaced` and `not-found` as final, so old news will not do.
        up_to_date = self.store.clock.now() <= self.store.known_until
        if name in self._sessions and up_to_date:
            return self._sessions[name]
        entry = await self.store.get(name)
        if entry is None:
            error = NotFound(f"there is no live session {short_repr(name)}")
            error.add_note("see `hanoi-stream session list`")
            raise error
        return self._adopt(name, entry)

    async def stored_name(self, name: str) -> str:
        """New names are normalised. One that was stored otherwise stays as it is."""
        if name != normalize(name) and name not in await self.store.entries():
            return normalize(name)
        return name

    async def create(
        self, name: str, timeline: Timeline, *, replacing: Entry | None = None
    ) -> Session:
        name = await self.stored_name(name)
        if len(self._sessions) >= MAX_SESSIONS and name not in self._sessions:
            raise Unavailable(
                f"the limit of {MAX_SESSIONS} sessions is reached; delete one first"
            )
        revision = replacing.revision if replacing else None
        # A presenter who leaves must not leave the store and this copy at odds.
        with anyio.CancelScope(shield=True):
            entry = await self.store.put(name, timeline, revision)
        if entry is None:
            raise Exists(
                f"session {name} exists; delete it first, or choose another name"
            )
        return self._adopt(name, entry)

    async def delete(self, name: str) -> None:
        name = await self.stored_name(name)
        with suppress(Damaged):
            await self.find(name)
        with anyio.CancelScope(shield=True):
            await self.store.delete(name)
        self._drop(name, NotFound(f"session {name} was deleted"))

    async def change(self, session: Session, edit: Edit) -> None:
        """Store an edit. If another node wrote first, edit what that one wrote."""
        async with self._changing:
            with anyio.CancelScope(shield=True):
                while not await self._try_change(session, edit):
                    pass

    async def welcome(self, session: Session) -> None:
        """A subscriber has come. The first one starts the clock."""
        if session.timeline.waits_for != "subscriber":
            return
        async with self._welcoming:  # so that a crowd asks the store only once
            if session.timeline.waits_for == "subscriber":
                await self.change(session, lambda t, at: t.released(at, "subscriber"))

    async def release_clocks(self) -> None:
        """Start the clocks that a shutdown held."""
        for session in self._own():
            await self.change(session, lambda t, at: t.released(at, "restart"))

    async def hold_clocks(self) -> None:
        for session in self._own():
            await self.change(session, Timeline.held)

    def sync(self, entries: dict[str, Entry] | None) -> None:
        """Take on what the store holds, or close everything if that is not known."""
        if entries is None:
            self.close(_CUT_OFF)
            return
        for name in self._sessions.keys() - entries.keys():
            lost = f"session {name} was deleted, or the store has lost it"
            self._drop(name, NotFound(lost))
        for name, entry in entries.items():
            self._adopt(name, entry)

    def close(self, why: str = "the server is shutting down") -> None:
        for name in list(self._sessions):
            self._drop(name, Unavailable(why))

    async def _try_change(self, session: Session, edit: Edit) -> bool:
        name, schedule = session.name, session.schedule
        entry = await self.store.get(name)
        if entry is None:
            raise NotFound(f"session {name} was deleted")
        if entry.timeline.id != session.timeline.id:
            raise Replaced(f"session {name} was made anew; try again")
        session.update(entry.timeline)

        schedule.changing_at = self.store.clock.now() + self.store.lead
        try:
            edited = edit(entry.timeline, schedule.changing_at)
            if edited == entry.timeline:
                return True
            stored = await self.store.put(name, edited, entry.revision)
        finally:
            schedule.changing_at = math.inf
        if stored is None:
            return False
        session.update(stored.timeline)
        return True

    def _own(self) -> list[Session]:
        """The sessions whose clocks stop with this server."""
        if self.store.shared:
            return []
        return list(self)

    def _drop(self, name: str, reason: HanoiError) -> None:
        if name in self._sessions:
            self._sessions.pop(name).close(reason)

    def _adopt(self, name: str, entry: Entry) -> Session:
        session = self._sessions.get(name)
        if session and session.timeline.id == entry.timeline.id:
            session.update(entry.timeline)
            return session
        replaced = f"session {name} was made anew; start again without id"
        self._drop(name, Replaced(replaced))

        log: MoveLog | HanoiError
        try:
            log = self._open_log(entry.timeline)
        except HanoiError as error:
            log = error
        schedule = Schedule(entry.timeline, lambda: self.store.known_until)
        session = Session(name, log, schedule, self.store.clock.now)
        self._sessions[name] = session
        self.on_session(session)
        return session
