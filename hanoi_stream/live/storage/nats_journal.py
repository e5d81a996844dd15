"""A game's journal in a cluster is one subject of a JetStream stream.

Each message holds the changes of one commit. It is published with the sequence number
of the subject's last message, so JetStream refuses it if another node wrote first.

Old brokers can accept both of two racing messages. So each message also names, as
`after`, the message that it builds on. One that does not build on the last valid
message is void, and every node skips it. A writer reads back which message counts
before it answers its player.

The writer then rings a bell, a plain NATS message with the same changes, which saves
the other nodes a request. A bell can be lost, so they also compare the number of
messages in each subject with their own count, twice a second.

A deleted game's messages are purged once no recorder holds them: see `nats_holds`.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import NamedTuple

import anyio
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.errors import NoStreamResponseError, NotFoundError

from hanoi_stream.errors import Damaged, Unavailable
from hanoi_stream.live.games.journal import GameSetup, Journal
from hanoi_stream.live.storage.bucket import BUCKET, SPARE_KEY
from hanoi_stream.live.storage.nats_messages import (
    count_messages,
    erase,
    find_or_make,
    jetstream_of,
    publish_after,
)
from hanoi_stream.live.storage.store import Hold
from hanoi_stream.live.storage.stored import changes_fields, hold_fields, load_changes
from hanoi_stream.stream.game_log import Changes, GameLog
from hanoi_stream.wire.codec import pack, to_json

logger = logging.getLogger(__name__)

STREAM = f"{BUCKET}-games"
BELLS = f"{BUCKET}.moved."
HOLDS_STREAM = f"{BUCKET}-holds"
HOLDS = f"{BUCKET}.holds."
_SUBJECTS = f"{BUCKET}.games."
_SPARE_SUBJECT = f"{_SUBJECTS}-room"
_TRIAL_BYTES = 4096  # about the message of the largest batch of moves


class _Message(NamedTuple):
    sequence: int
    data: bytes


class NatsJournals:
    """A cluster's journals, in one JetStream stream.

    `connected` yields the client, and turns its errors into Unavailable.
    """

    problem = None  # the store tells of its broker

    def __init__(
        self, connected: Callable[[], AbstractContextManager[Client]], replicas: int
    ) -> None:
        self.connected = connected
        self.by_id: dict[str, NatsJournal] = {}
        self._replicas = replicas

    @contextmanager
    def jetstream(self) -> Iterator[JetStreamContext]:
        with self.connected() as client:
            yield jetstream_of(client)

    async def make_stream(
        self, name: str, subjects: str, max_msgs_per_subject: int = -1
    ) -> None:
        """Make a stream, unless it is there."""
        with self.jetstream() as jetstream:
            find = partial(jetstream.stream_info, name)
            make = partial(
                jetstream.add_stream,
                name=name,
                subjects=[subjects],
                num_replicas=self._replicas,
                max_msgs_per_subject=max_msgs_per_subject,
            )
            await find_or_make(find, make)

    async def purge(self, stream: str, subject: str) -> None:
        with self.connected() as client:
            await erase(client, stream, subject)

    async def prepare(self) -> None:
        """Make the games' stream, unless it is there."""
        await self.make_stream(STREAM, f"{_SUBJECTS}*")

    async def create(self, name: str, setup: GameSetup) -> None:
        await self.prepare()

    async def discard(self, name: str, setup: GameSetup) -> None:
        """Do nothing, since a game has no message before its first move."""

    def open(self, name: str, setup: GameSetup) -> Journal:
        journal = self.by_id[setup.id] = NatsJournal(self, Hold(name, setup))
        return journal

    async def release(self, setup: GameSetup) -> None:
        for recorder in await self.purge_unless_held(setup):
            message = "NATS keeps deleted game %s until recorder %s has written it"
            logger.info(message, setup.id, recorder)

    async def purge_unless_held(self, setup: GameSetup) -> list[str]:
        """Purge a game's moves, or else return the recorders that hold them."""
        recorders = await self._recorders_in(f"{HOLDS}*.{setup.id}")
        if not recorders:
            await self.purge(STREAM, _SUBJECTS + setup.id)
        return recorders

    async def hold_for_all(self, hold: Hold) -> None:
        for recorder in await self._recorders_in(f"{HOLDS}*"):
            await self.place_hold(recorder, hold)

    async def place_hold(self, recorder: str, hold: Hold) -> None:
        data = to_json(hold_fields(hold)).encode()
        with self.jetstream() as jetstream:
            await jetstream.publish(f"{HOLDS}{recorder}.{hold.setup.id}", data)

    async def has_moves(self, setup: GameSetup) -> bool:
        with self.jetstream() as jetstream:
            return bool(await count_messages(jetstream, STREAM, _SUBJECTS + setup.id))

    async def try_writing(self) -> None:
        """Write to the bucket and to the games' stream, to see if there is room."""
        with self.jetstream() as jetstream:
            await jetstream.publish(SPARE_KEY, b"?")
            with suppress(NoStreamResponseError):  # the stream is not made yet
                await jetstream.publish(_SPARE_SUBJECT, bytes(_TRIAL_BYTES))
        await self.purge(STREAM, _SPARE_SUBJECT)

    async def look_for_news(self) -> None:
        if not self.by_id:
            return
        with self.jetstream() as jetstream:
            counts = await count_messages(jetstream, STREAM, f"{_SUBJECTS}*")
        for id, journal in self.by_id.items():
            if counts.get(_SUBJECTS + id, 0) > journal.count:
                journal.news.set()

    async def hear(self, bell: Msg) -> None:
        with suppress(ValueError, KeyError):
            id, before, sequence = bell.subject.removeprefix(BELLS).split(".")
            self.by_id[id].hear(int(before), _Message(int(sequence), bell.data))

    async def _recorders_in(self, subjects: str) -> list[str]:
        with self.jetstream() as jetstream:
            found = await count_messages(jetstream, HOLDS_STREAM, subjects)
        return [subject.removeprefix(HOLDS).partition(".")[0] for subject in found]


class NatsJournal:
    """One game's subject. `count` is how many messages it has read, void ones too."""

    def __init__(self, journals: NatsJournals, hold: Hold) -> None:
        self.count = 0
        self.news = anyio.Event()
        self._journals = journals
        self._hold = hold
        self._id = hold.setup.id
        self._last_read = self._last_valid = 0
        self._heard: dict[int, _Message] = {}
        self._is_read = False

    @property
    def has_news(self) -> bool:
        return self.news.is_set() or not self._is_read

    def hear(self, before: int, message: _Message) -> None:
        """Only the newest bell is kept. It helps if all up to `before` is read."""
        if message.sequence > self._last_read:
            self._heard = {before: message}
            self.news.set()

    async def wait_for_news(self) -> None:
        await self.news.wait()
        self.news, self._is_read = anyio.Event(), False

    async def mend(self, log: GameLog) -> None:
        """Do nothing, since there is no file that somebody could delete."""

    async def read(self) -> Changes | None:
        found = await self._find_valid()
        self._is_read = found is None
        if found is None:
            return None
        message, changes = found
        self._take(message)
        return changes

    async def append(self, log: GameLog) -> bool:
        data = pack(changes_fields(log.draft_changes(), self._last_valid))
        if not self._last_valid:
            await self._journals.hold_for_all(self._hold)
        sequence = await self._publish(data)
        read_before = self.count
        found = await self._find_valid()
        if found is None and self.count == read_before:
            raise Damaged("NATS has lost moves of this game; delete it")
        if found is None or found[0].sequence != sequence:
            return False
        bell = f"{BELLS}{self._id}.{self._last_read}.{sequence}"
        self._take(found[0])
        with suppress(Unavailable), self._journals.connected() as client:
            await client.publish(bell, data)
        return True

    def close(self) -> None:
        if self._journals.by_id.get(self._id) is self:
            del self._journals.by_id[self._id]

    async def _publish(self, data: bytes) -> int | None:
        """The new message's sequence number, or None if another came first."""
        subject = _SUBJECTS + self._id
        with self._journals.jetstream() as jetstream:
            publish = partial(publish_after, jetstream, STREAM, subject, data)
            sequence = await publish(self._last_read)
            if sequence is not None:
                return sequence
            # After refusing a message for an account's limit, an old broker takes the
            # subject for empty. Its count of the messages is still right.
            counts = await count_messages(jetstream, STREAM, subject)
            if counts.get(subject) == self.count:
                return await publish(0)
        return None

    async def _find_valid(self) -> tuple[_Message, Changes] | None:
        """The next message that counts. Void ones before it are passed for good."""
        while True:
            message = self._heard.get(self._last_read) or await self._fetch_next()
            if message is None:
                return None
            changes, after = load_changes(message.data)
            if after == self._last_valid:
                return message, changes
            if after > self._last_read:
                raise Damaged("NATS has lost moves of this game; delete it")
            self._last_read = message.sequence
            self.count += 1

    async def _fetch_next(self) -> _Message | None:
        with self._journals.jetstream() as jetstream, suppress(NotFoundError):
            found = await jetstream.get_msg(
                STREAM, self._last_read + 1, _SUBJECTS + self._id, next=True
            )
            assert found.seq
            return _Message(found.seq, found.data or b"")
        return None

    def _take(self, message: _Message) -> None:
        self._last_read = self._last_valid = message.sequence
        self.count += 1
