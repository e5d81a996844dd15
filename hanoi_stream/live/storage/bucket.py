"""A copy of the key-value bucket in which a cluster keeps its sessions.

A bucket is a JetStream stream with one message for each key, and a revision is a
message's sequence number. The copy is brought up to date by asking for the messages
after the last revision that it has. A deletion is a message too, but compacting the
bucket removes those. So if the bucket has fewer messages than the copy has keys, a
deletion may have been missed, and the copy is read afresh.
"""

import logging
import math
import time
from contextlib import suppress
from functools import partial
from urllib.parse import quote, unquote

from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.errors import APIError, NotFoundError
from nats.js.kv import KeyValue

from hanoi_stream.errors import BadRequest, Damaged, Unavailable
from hanoi_stream.live.games.classroom import CLASSROOM
from hanoi_stream.live.names import check_name
from hanoi_stream.live.sessions.timeline import Timeline
from hanoi_stream.live.storage.broker import Busy, says_full
from hanoi_stream.live.storage.nats_messages import (
    find_or_make,
    jetstream_of,
    last_message,
    publish_after,
)
from hanoi_stream.live.storage.store import Entry, Stored
from hanoi_stream.live.storage.stored import load_stored, stored_fields
from hanoi_stream.wire.codec import to_json

log = logging.getLogger(__name__)

BUCKET = "hanoi-stream"
LEAD = 0.25
_STREAM = f"KV_{BUCKET}"
_SUBJECTS = f"$KV.{BUCKET}."
SPARE_KEY = f"{_SUBJECTS}-room"
"""The subject of a key that is no session's name."""

_Values = dict[int, tuple[str, bytes | None]]
"""Names and values, by revision."""


class Bucket:
    """A copy of the bucket. Methods raise the NATS library's errors, or Unavailable."""

    def __init__(self, jetstream: JetStreamContext, values: KeyValue) -> None:
        self.entries: dict[str, Entry | Damaged] = {}
        self.revision = 0
        self._revisions: dict[str, int] = {}  # of every key, deleted ones too
        self._jetstream = jetstream
        self._values = values

    @classmethod
    async def open(cls, client: Client, replicas: int) -> "Bucket":
        jetstream = jetstream_of(client)
        find = partial(jetstream.key_value, BUCKET)
        make = partial(jetstream.create_key_value, bucket=BUCKET, replicas=replicas)
        return cls(jetstream, await find_or_make(find, make))

    async def put(self, name: str, stored: Stored, revision: int | None) -> int | None:
        """The new revision, or None if `name` is not at `revision` any more."""
        value = to_json(stored_fields(stored)).encode()
        subject = _SUBJECTS + _key(name)
        if revision is None:
            last = await last_message(self._jetstream, _STREAM, subject)
            if last and last.data:
                return None
            revision = last.seq if last else None  # a deletion's message
        return await publish_after(
            self._jetstream, _STREAM, subject, value, revision or 0
        )

    async def delete(self, name: str) -> None:
        try:
            await self._values.delete(_key(name))
        except APIError as error:
            if not says_full(error):
                raise
            # A purge needs no room, but makes every node read the bucket afresh.
            await self._jetstream.purge_stream(_STREAM, subject=_SUBJECTS + _key(name))

    async def catch_up(self) -> None:
        info = await self._jetstream.stream_info(_STREAM)
        if info.cluster and info.cluster.replicas and not info.cluster.leader:
            raise Busy("the NATS cluster has no leader")
        last = info.state.last_seq
        if last < self.revision:
            raise Unavailable(f"the bucket {BUCKET} has gone back to an earlier state")
        self._take_all(await self._read(self.revision, last), last)

        known_keys = sum(revision <= last for revision in self._revisions.values())
        if info.state.messages < known_keys:
            # To the very end, since a key that is written meanwhile moves there.
            values = await self._read(0, math.inf)
            self.entries, self._revisions = {}, {}
            self._take_all(values, last)

    def _take_all(self, values: _Values, last: int) -> None:
        for revision, (name, value) in values.items():
            self._revisions[name] = revision
            self._take(name, value, revision)
        self.revision = max([self.revision, last, *values])

    async def _read(self, since: int, last: float) -> _Values:
        """The messages after revision `since`, and at least up to `last`."""
        values = {}
        with suppress(NotFoundError):  # there is no later message
            while since < last:
                message = await self._jetstream.get_msg(
                    _STREAM, since + 1, f"{_SUBJECTS}>", next=True
                )
                assert message.seq and message.subject
                since = message.seq
                values[since] = _name(message.subject), message.data
        return values

    def _take(self, name: str, value: bytes | None, revision: int) -> None:
        try:
            if name != CLASSROOM:
                check_name(name)
        except BadRequest:
            return  # somebody else's key
        if not value:
            self.entries.pop(name, None)
            return
        try:
            self.entries[name] = Entry(_read_stored(name, value), revision)
        except Damaged as error:
            self.entries[name] = Damaged(
                f"session {name} in bucket {BUCKET} is damaged ({error}); "
                "remove it with `session delete`"
            )
            if revision > self.revision:
                log.error("%s", self.entries[name])


def _read_stored(name: str, value: bytes) -> Stored:
    timeline = load_stored(value)
    if not isinstance(timeline, Timeline):
        return timeline
    if timeline.broadcast:
        raise Damaged("it names a file")
    skew = timeline.changed_at - LEAD - time.time()
    if skew > LEAD:
        warning = "session %s was changed by a node whose clock is %.1f s ahead of ours"
        log.warning(warning, name, skew)
    return timeline


def _key(name: str) -> str:
    """Escape a name as a key, which allows few characters and is split at dots."""
    return quote(name).replace(".", "%2E").replace("%", "=")


def _name(subject: str) -> str:
    return unquote(subject.removeprefix(_SUBJECTS).replace("=", "%"))
