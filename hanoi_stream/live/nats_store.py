"""Timelines in a NATS JetStream key-value bucket that many nodes share.

A node keeps a copy, and brings it up to date by asking for whatever follows the last revision that it
has. It asks when a writer rings, and twice a second in any case. A JetStream watcher would do the
first, but can stay silent for many seconds after a broker restarts; asking also finds a silent broker out.
"""

import logging
import math
import random
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote, unquote

import anyio
from nats.aio.client import Client
from nats.js.errors import KeyWrongLastSequenceError

from hanoi_stream.errors import BadRequest, Damaged, Unavailable
from hanoi_stream.live.broker import (
    BUCKET,
    TIMEOUT,
    Broker,
    Busy,
    disconnect,
    open_bucket,
)
from hanoi_stream.live.store import Entry, checked_name
from hanoi_stream.live.stored import dump_timeline, load_timeline
from hanoi_stream.live.timeline import Timeline

log = logging.getLogger(__name__)

_STREAM, _KEYS, _BELL = f"KV_{BUCKET}", f"$KV.{BUCKET}.", f"{BUCKET}.changed"
_POLL_SECONDS, _GRACE_SECONDS, _ELECTION_SECONDS = 0.5, 4.0, 15.0


class NatsStore:
    shared = True
    lead = 0.25

    def __init__(self, brokers: Sequence[Broker], replicas: int) -> None:
        self.problem: str | None = "NATS is not connected"
        self.known_until = 0.0
        self._brokers, self._replicas = random.sample(brokers, len(brokers)), replicas
        self._client = Client()
        self._copy: dict[str, Entry | Damaged] = {}
        self._revision = 0
        self._rung = anyio.Event()
        self._turn = anyio.Lock()

    async def entries(self) -> dict[str, Entry]:
        async with self._talking():
            await self._catch_up()
        return self._sound()

    async def get(self, name: str) -> Entry | None:
        await self.entries()
        if isinstance(entry := self._copy.get(name), Damaged):
            raise Damaged(str(entry))
        return entry

    async def put(
        self, name: str, timeline: Timeline, revision: int | None
    ) -> Entry | None:
        key, value = _key(name), dump_timeline(timeline)
        async with self._talking():
            try:
                write = (
                    self._bucket.update(key, value, revision)
                    if revision
                    else self._bucket.create(key, value)
                )
                written = await write
            except KeyWrongLastSequenceError:
                return None
            await self._ring()
        return Entry(timeline, written)

    async def delete(self, name: str) -> None:
        async with self._talking():
            await self._bucket.delete(_key(name))
            await self._ring()

    async def watch(self, tell: Callable[[dict[str, Entry] | None], None]) -> None:
        while True:
            with suppress(Unavailable):
                while True:
                    self._rung = anyio.Event()
                    tell(await self.entries())
                    with anyio.move_on_after(_POLL_SECONDS):
                        await self._rung.wait()
            with anyio.move_on_after(_GRACE_SECONDS):
                await self._reconnect()
            if self.problem:
                tell(None)
                await self._reconnect()
            log.info("connected to NATS again, at %s", self._brokers[0].url)

    async def connect(self) -> None:
        """Try each broker once. Raises Unavailable."""
        troubles = []
        for _ in self._brokers[:]:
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

    async def _reconnect(self) -> None:
        while self.problem:
            try:
                await self.connect()
            except Unavailable:
                await anyio.sleep(_POLL_SECONDS)

    async def _join(self, broker: Broker) -> None:
        async def hear(_: object) -> None:
            self._rung.set()

        async with self._turn:
            self._client = await broker.connect()
            self._bucket = await open_bucket(self._client, self._replicas)
            await self._client.subscribe(_BELL, cb=hear)
            self._copy, self._revision, before = {}, 0, self._revision
            await self._catch_up()
        if self._revision < before:
            log.error(
                "the bucket %s has lost changes or sessions; going on with what it holds",
                BUCKET,
            )
        self.problem, self.known_until = None, math.inf

    @asynccontextmanager
    async def _talking(self) -> AsyncIterator[None]:
        """One at a time, so that the copy is always the bucket as it once was, our own writes included."""
        self._check()
        async with self._turn:
            self._check()
            try:
                with self._brokers[0].reporting():
                    yield
            except Unavailable as error:
                # Clients and the health check see this, so only the log names the broker.
                self.problem, self.known_until = (
                    "this node is cut off from NATS",
                    time.time(),
                )
                log.error("%s: %s", self.problem, error)
        self._check()

    def _check(self) -> None:
        if self.problem:
            raise Unavailable(f"{self.problem}; try again, or try another node")

    async def _ring(self) -> None:
        await self._client.publish(_BELL)
        await self._catch_up()

    async def _catch_up(self) -> None:
        stream = self._client.jetstream(timeout=TIMEOUT)
        info = await stream.stream_info(_STREAM)
        if info.cluster and info.cluster.replicas and not info.cluster.leader:
            raise Busy("the NATS cluster has no leader")
        if info.state.last_seq < self._revision:
            raise Unavailable(f"the bucket {BUCKET} has gone back to an earlier state")
        while info.state.messages and self._revision < info.state.last_seq:
            found = await stream.get_msg(
                _STREAM, self._revision + 1, f"{_KEYS}>", next=True
            )
            assert found.seq and found.subject
            self._revision = found.seq
            with suppress(BadRequest):  # somebody else's key
                self._take(
                    checked_name(_name(found.subject.removeprefix(_KEYS))), found.data
                )

    def _take(self, name: str, value: bytes | None) -> None:
        if not value:
            self._copy.pop(name, None)
            return
        try:
            timeline = load_timeline(value)
            if timeline.broadcast:
                raise Damaged("it names a file")
            self._copy[name] = Entry(timeline, self._revision)
            if (ahead := timeline.clock.at - time.time()) > 2 * self.lead:
                log.warning(
                    "session %s was changed by a node whose clock is %.1f s ahead of ours",
                    name,
                    ahead - self.lead,
                )
        except Damaged as error:
            self._copy[name] = Damaged(
                f"session {name} in bucket {BUCKET} is damaged ({error}); remove it with `session delete`"
            )
            log.error("%s", self._copy[name])

    def _sound(self) -> dict[str, Entry]:
        return {
            name: entry
            for name, entry in self._copy.items()
            if isinstance(entry, Entry)
        }


@asynccontextmanager
async def open_nats_store(
    addresses: Sequence[str], replicas: int = 1
) -> AsyncIterator[NatsStore]:
    """Raises BadRequest or Unavailable."""
    store = NatsStore(list(map(Broker.at, addresses)), replicas)
    deadline = anyio.current_time() + _ELECTION_SECONDS
    try:
        while store.problem:
            try:
                await store.connect()
            except Busy:
                if anyio.current_time() > deadline:
                    raise
                await anyio.sleep(_POLL_SECONDS)
        yield store
    finally:
        await store.close()


def _key(name: str) -> str:
    """A key may hold few kinds of characters, and a dot would split it."""
    return quote(name).replace(".", "%2E").replace("%", "=")


def _name(key: str) -> str:
    return unquote(key.replace("=", "%"))
