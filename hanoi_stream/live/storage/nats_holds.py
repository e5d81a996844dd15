"""Keeping a deleted game's moves in JetStream until every recorder has written them.

A recorder is the folder of a node with `--record`. It signs in with a message in the
subject `hanoi-stream.holds.RECORDER`, which holds the time. It has a hold on each game
that it has not written to its end: a message in `hanoi-stream.holds.RECORDER.GAME`,
which holds the game's name and setup. So it can write a game that it has never seen.

Holds are placed before a game's first move, and when a recorder signs in. Deleting a
game and letting go of it only purge, which works on a full broker too.

Whoever deletes a game then looks for holds, and whoever lets go of one then looks for
the game. So the later of the two finds that the moves can be purged.
"""

import logging
import time
from collections import defaultdict
from contextlib import suppress

from hanoi_stream.errors import Damaged
from hanoi_stream.live.games.journal import GameSetup
from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.live.storage.nats_journal import HOLDS, HOLDS_STREAM, NatsJournals
from hanoi_stream.live.storage.nats_messages import count_messages, last_message
from hanoi_stream.live.storage.store import Hold, Store
from hanoi_stream.live.storage.stored import load_hold

log = logging.getLogger(__name__)

_RENEW_SECONDS = 3600
_GONE_SECONDS = 7 * 24 * 3600


class NatsHolds:
    """The recorders' holds on games. Methods raise Unavailable."""

    def __init__(self, store: Store, journals: NatsJournals) -> None:
        self._store = store
        self._journals = journals
        self._holds_all = False

    async def sign_in(self, recorder: str) -> None:
        silence = await self._silence_of(recorder)
        if silence is None:
            self._holds_all = False
        if silence is None or silence > _RENEW_SECONDS:
            await self._journals.make_stream(
                HOLDS_STREAM, f"{HOLDS}>", max_msgs_per_subject=1
            )
            with self._journals.jetstream() as jetstream:
                await jetstream.publish(HOLDS + recorder, b"%d" % time.time())
        if not self._holds_all:
            await self._hold_all(recorder)
            self._holds_all = True

    async def deleted_games(self, recorder: str) -> list[Hold]:
        held = await self._held_by(recorder)
        if held:
            entries = await self._store.entries()
            held -= {entry.stored.id for entry in entries.values()}
        holds = [await self._read_hold(recorder, id) for id in held]
        return [hold for hold in holds if hold and await self._is_deleted(hold)]

    async def read(self, hold: Hold) -> LiveGame | None:
        journal = self._journals.open(*hold)
        game = LiveGame(hold.name, hold.setup, journal, self._store.clock.now)
        try:
            await game.catch_up()
        finally:
            journal.close()
        return game if await self._journals.has_moves(hold.setup) else None

    async def let_go(self, recorder: str, hold: Hold) -> None:
        await self._purge(f"{HOLDS}{recorder}.{hold.setup.id}")
        if await self._is_deleted(hold):
            await self._journals.purge_unless_held(hold.setup)

    async def forget_the_gone(self) -> None:
        """Let go for each recorder that is silent for too long, or was struck off."""
        games_of: dict[str, list[str]] = defaultdict(list)
        for subject in await self._subjects(f"{HOLDS}>"):
            recorder, *ids = subject.removeprefix(HOLDS).split(".")
            games_of[recorder] += ids
        for recorder, ids in games_of.items():
            silence = await self._silence_of(recorder)
            if silence is not None and silence < _GONE_SECONDS:
                continue
            log.warning("recorder %s is gone; games are kept for it no more", recorder)
            await self._purge(HOLDS + recorder)
            for id in ids:
                if hold := await self._read_hold(recorder, id):
                    await self.let_go(recorder, hold)

    async def _hold_all(self, recorder: str) -> None:
        held = await self._held_by(recorder)
        for name, (stored, _) in (await self._store.entries()).items():
            if isinstance(stored, GameSetup) and stored.id not in held:
                await self._journals.place_hold(recorder, Hold(name, stored))

    async def _held_by(self, recorder: str) -> set[str]:
        """Return the ids of the games that the recorder holds."""
        prefix = f"{HOLDS}{recorder}."
        return {s.removeprefix(prefix) for s in await self._subjects(f"{prefix}*")}

    async def _silence_of(self, recorder: str) -> float | None:
        """Return the seconds since the recorder signed in, or None if it has not."""
        with suppress(ValueError):
            return time.time() - int(await self._data_in(HOLDS + recorder))
        return None

    async def _read_hold(self, recorder: str, id: str) -> Hold | None:
        """Return the hold, or None if it is gone. A damaged one is purged."""
        subject = f"{HOLDS}{recorder}.{id}"
        data = await self._data_in(subject)
        if not data:
            return None
        try:
            return load_hold(data)
        except Damaged as error:
            log.error("the hold %s is damaged, and is dropped: %s", subject, error)
            await self._purge(subject)
            return None

    async def _is_deleted(self, hold: Hold) -> bool:
        try:
            entry = await self._store.get(hold.name)
        except Damaged:
            return False
        return entry is None or entry.stored.id != hold.setup.id

    async def _subjects(self, pattern: str) -> list[str]:
        with self._journals.jetstream() as jetstream:
            return list(await count_messages(jetstream, HOLDS_STREAM, pattern))

    async def _data_in(self, subject: str) -> bytes:
        with self._journals.jetstream() as jetstream:
            message = await last_message(jetstream, HOLDS_STREAM, subject)
        return (message.data or b"") if message else b""

    async def _purge(self, subject: str) -> None:
        await self._journals.purge(HOLDS_STREAM, subject)
