"""Stored sessions in a NATS bucket that many nodes share.

A writer rings a bell, which is a plain NATS message, and every node then brings its
copy of the bucket up to date. It also does so twice a second unasked, which finds out a
silent broker. (A JetStream watcher can stay quiet for long after a broker restarts.)

Every change takes effect `lead` seconds after it is made. A node that was listening a
moment ago therefore knows all changes of the next moment, and `known_until` says how
long that is. It is a lease, which a node that keeps listening renews many times a
second. If it runs out, the node was frozen or its broker is slow, and it may have
missed a bell. Its sessions then stand still until the bucket has answered.

A full broker is not cut off: it can be read, and deleting makes room. A node that finds
it full rings another bell. Every node then tries small writes until one succeeds.
"""

import logging
import random
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from copy import copy

import anyio
from nats.aio.client import Client

from hanoi_stream.errors import Damaged, Unavailable
from hanoi_stream.live.storage.broker import Broker, Busy, Full, disconnect, is_old
from hanoi_stream.live.storage.bucket import BUCKET, LEAD, Bucket
from hanoi_stream.live.storage.nats_holds import NatsHolds
from hanoi_stream.live.storage.nats_journal import BELLS, NatsJournals
from hanoi_stream.live.storage.store import Entry, OnChange, SteadyClock, Stored
from hanoi_stream.stream.tasks import background

log = logging.getLogger(__name__)

_BELL = f"{BUCKET}.changed"
_FULL_BELL = f"{BUCKET}.full"
_LEASE_SECONDS = 0.8 * LEAD  # the rest is for the bell's way here
_RENEW_SECONDS = 0.05
_POLL_SECONDS = 0.5
_GRACE_SECONDS = 4.0
_ELECTION_SECONDS = 15.0
_TIDY_SECONDS = 5.0
_OLD_BROKER = (
    "NATS is older than 2.10, so a power cut can lose two minutes of answered moves; "
    "upgrade it, and set sync_interval: always"
)

# Clients and the health check see these, so only the log names the broker.
_CUT_OFF = "this node is cut off from NATS"
_CUT_OFF_ADVICE = f"{_CUT_OFF}; try again, or try another node"
_FULL = "NATS is full"
_FULL_ADVICE = f"{_FULL}; try again once games have been deleted"
_NO_GAMES = "NATS cannot store or give the game's moves now; try again"


class NatsStore:
    shared = True
    lead = LEAD

    def __init__(self, brokers: Sequence[Broker], replicas: int) -> None:
        self.clock = SteadyClock()
        self.cut_off = True
        self.known_until = 0.0
        self.journals = NatsJournals(self._connected, replicas)
        self.holds = NatsHolds(self, self.journals)
        self._brokers = random.sample(brokers, len(brokers))
        self._replicas = replicas
        self._client = Client()
        self._bucket: Bucket | None = None
        self._bell = anyio.Event()
        self._talking = anyio.Lock()
        self._refreshes_begun = 0
        self._game_trouble = ""
        self._is_full = False
        self._may_be_full = True

    @property
    def problem(self) -> str | None:
        if self.cut_off:
            return _CUT_OFF
        return _FULL if self._is_full else None

    async def entries(self) -> dict[str, Entry]:
        bucket = await self._refresh()
        return {n: e for n, e in bucket.entries.items() if isinstance(e, Entry)}

    async def get(self, name: str) -> Entry | None:
        bucket = await self._refresh()
        entry = bucket.entries.get(name)
        if isinstance(entry, Damaged):
            raise copy(entry)
        return entry

    async def put(
        self, name: str, stored: Stored, revision: int | None
    ) -> Entry | None:
        async with self._talk() as bucket:
            written = await bucket.put(name, stored, revision)
            if written is None:
                return None
            await self._client.publish(_BELL)
            await bucket.catch_up()
        return Entry(stored, written)

    async def delete(self, name: str) -> None:
        async with self._talk() as bucket:
            await bucket.delete(name)
            await self._client.publish(_BELL)
            await bucket.catch_up()

    def restore_clock(self) -> None:
        """Do nothing, since a cluster's clocks run on while a node is down."""

    async def run(self, on_change: OnChange) -> None:
        if is_old(self._client):
            log.warning(_OLD_BROKER)
        async with background() as tasks:
            tasks.start_soon(self._watch_room)
            tasks.start_soon(self._tidy_holds)
            await self._follow(on_change)

    async def connect(self) -> None:
        """Try each broker once. Raises Busy if one was, and otherwise Unavailable."""
        troubles = []
        for _ in range(len(self._brokers)):
            await self.close()
            self._brokers.append(self._brokers.pop(0))
            try:
                with self._brokers[0].reporting():
                    return await self._join(self._brokers[0])
            except Unavailable as error:
                troubles.append(error)
        raise max(troubles, key=lambda error: isinstance(error, Busy))

    async def close(self) -> None:
        await disconnect(self._client)

    async def _follow(self, on_change: OnChange) -> None:
        while True:
            with suppress(Unavailable):
                while True:
                    await self._poll(on_change)
                    await self._listen()
            with anyio.move_on_after(_GRACE_SECONDS):
                await self._reconnect()
            if self.cut_off:
                on_change(None)
                await self._reconnect()
            log.info("connected to NATS again, at %s", self._brokers[0].url)

    async def _watch_room(self) -> None:
        while True:
            with suppress(Unavailable):
                if self._may_be_full:
                    await self._check_room()
            await anyio.sleep(_POLL_SECONDS)

    async def _check_room(self) -> None:
        try:
            await self.journals.try_writing()
        except Full:
            with self._connected() as client:
                await client.publish(_FULL_BELL)
            return
        if self._is_full:
            log.info("NATS has room again")
        self._is_full = self._may_be_full = False

    async def _tidy_holds(self) -> None:
        while True:
            await anyio.sleep(_TIDY_SECONDS)
            with suppress(Unavailable):
                await self.holds.forget_the_gone()

    async def _refresh(self) -> Bucket:
        """Update the copy. All who wait share one answer, so no crowd delays a poll."""
        refreshes_before = self._refreshes_begun
        async with self._talk() as bucket:
            if self._refreshes_begun == refreshes_before:
                self._refreshes_begun += 1
                # Others rely on this answer, even if whoever asked for it leaves.
                with anyio.CancelScope(shield=True):
                    await bucket.catch_up()
        return bucket

    async def _poll(self, on_change: OnChange) -> None:
        self._bell = anyio.Event()
        asked = self.clock.now()
        on_change(await self.entries())
        self.known_until = asked + _LEASE_SECONDS

    async def _listen(self) -> None:
        """Renew the lease, until it is time to ask the bucket again."""
        for _ in range(round(_POLL_SECONDS / _RENEW_SECONDS)):
            with anyio.move_on_after(_RENEW_SECONDS):
                await self._bell.wait()
            now = self.clock.now()
            if self._bell.is_set() or self.cut_off or now > self.known_until:
                return
            self.known_until = now + _LEASE_SECONDS

    async def _reconnect(self) -> None:
        while self.cut_off:
            try:
                await self.connect()
            except Unavailable:
                await anyio.sleep(_POLL_SECONDS)

    async def _join(self, broker: Broker) -> None:
        async def hear(message: object) -> None:
            self._bell.set()

        async def hear_of_full(message: object) -> None:
            self._may_be_full = True

        async with self._talking:
            self._client = await broker.connect()
            await self._client.subscribe(_BELL, cb=hear)
            await self._client.subscribe(_FULL_BELL, cb=hear_of_full)
            await self._client.subscribe(f"{BELLS}>", cb=self.journals.hear)
            bucket = await Bucket.open(self._client, self._replicas)
            await bucket.catch_up()
        if self._bucket and bucket.revision < self._bucket.revision:
            log.error(
                "the bucket %s has lost changes or sessions; "
                "going on with what it holds",
                BUCKET,
            )
        self._bucket, self.cut_off = bucket, False

    @asynccontextmanager
    async def _talk(self) -> AsyncIterator[Bucket]:
        """Use the broker, one task at a time, so that the copy stays consistent."""
        self._check_connected()
        async with self._talking:
            self._check_connected()
            assert self._bucket
            try:
                with self._brokers[0].reporting():
                    yield self._bucket
            except Full as error:
                raise self._note_full(error) from None
            except Unavailable as error:
                self.cut_off = True
                log.error("%s: %s", _CUT_OFF, error)
                raise Unavailable(_CUT_OFF_ADVICE) from None

    @contextmanager
    def _connected(self) -> Iterator[Client]:
        """Yield the client for games, which would delay a class in `_talk`'s queue."""
        self._check_connected()
        try:
            with self._brokers[0].reporting():
                yield self._client
        except Full as error:
            raise self._note_full(error) from None
        except Unavailable as error:
            if str(error) != self._game_trouble:
                self._game_trouble = str(error)
                log.error("cannot keep games: %s", error)
            raise Unavailable(_NO_GAMES) from None

    def _note_full(self, error: Full) -> Full:
        """Fail the health check, and return the error for a client."""
        if not self._is_full:
            log.error("%s", error)
        self._is_full = self._may_be_full = True
        return Full(_FULL_ADVICE)

    def _check_connected(self) -> None:
        if self.cut_off:
            raise Unavailable(_CUT_OFF_ADVICE)


@asynccontextmanager
async def open_nats_store(
    addresses: Sequence[str], replicas: int = 1
) -> AsyncIterator[NatsStore]:
    """Connect, and open the store. Raises BadRequest or Unavailable."""
    store = NatsStore(list(map(Broker.at, addresses)), replicas)
    deadline = anyio.current_time() + _ELECTION_SECONDS
    try:
        while store.cut_off:
            try:
                await store.connect()
            except Busy:
                if anyio.current_time() > deadline:
                    raise
                await anyio.sleep(_POLL_SECONDS)
        # A stream that two nodes make at once is mute for a while. No player waits now.
        with suppress(Unavailable):
            await store.journals.prepare()
        yield store
    finally:
        await store.close()
