"""Making, listing and deleting a server's games."""

import secrets
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup

from hanoi_stream.errors import Damaged, Exists, HanoiError, NotFound, Unavailable
from hanoi_stream.live.games.journal import GameSetup, Journals, hash_key
from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.live.registry import Sessions, name_taken
from hanoi_stream.live.storage.store import Store
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.wire.plays import Play

MAX_PLAYERS = 10_000
_LOOK_SECONDS = 0.5
_LISTING_SECONDS = 2.0
_FIRST_LISTING_SECONDS = 8.0
FIRST_READS = 8
"""How many stored games are read at once."""


def open_game(
    name: str,
    setup: GameSetup,
    *,
    store: Store,
    journals: Journals,
    tasks: TaskGroup,
    first_reads: anyio.CapacityLimiter,
) -> LiveGame:
    game = LiveGame(name, setup, journals.open(name, setup), store.clock.now)
    tasks.start_soon(game.follow, first_reads)
    return game


class Games:
    """Makes, finds, lists and deletes a server's games.

    Guests may have up to `players` games, under any name but `reserved`.
    """

    def __init__(
        self, sessions: Sessions, journals: Journals, players: int, reserved: str
    ) -> None:
        self.players = players
        self._sessions = sessions
        self._journals = journals
        self._reserved = reserved
        self._admitting = anyio.Lock()

    async def find(self, name: str) -> LiveGame | None:
        """Return the game, or None if the name is a session's.

        Raises NotFound.
        """
        stream = await self._sessions.find(name)
        return stream if isinstance(stream, LiveGame) else None

    async def create(
        self, name: str, puzzle: Puzzle, key: str, *, strict: bool, guest: bool
    ) -> LiveGame:
        """The new game, or the one that was made with this key and puzzle before."""
        name = await self._sessions.stored_name(name)
        now = self._sessions.store.clock.now()
        setup = GameSetup(
            secrets.token_hex(8), now, puzzle, hash_key(key), strict, guest
        )
        if guest and name == self._reserved:
            raise _name_taken(name, guest)
        # One at a time, so that the count of guests is right, and so that a crowd
        # of new games does not queue at the store ahead of a presenter.
        async with self._admitting:
            if not await self._exists(name):
                with suppress(Exists):  # the same request may have come twice at once
                    await self._add(name, setup)
        game = await self.find(name)
        if not (game and game.setup.has_key(key) and game.setup.puzzle == puzzle):
            raise _name_taken(name, guest)
        await game.catch_up()
        return game

    async def delete(self, name: str) -> None:
        """Delete a session or game.

        A game is ended first, to complete its recording.
        """
        game = None
        with suppress(Damaged):
            game = await self.find(name)
        if game is None:
            await self._sessions.delete(name)
            return
        with anyio.CancelScope(shield=True):
            with suppress(HanoiError):  # a game can be deleted even from a full disk
                await game.play([Play("end")])
            await self._sessions.delete(name)
            await self._journals.release(game.setup)

    async def listed(self) -> list[LiveGame]:
        """Return all games. Raises Unavailable while some have not been read once.

        One that another node keeps adding to is given as far as it has come.
        """
        games = [game for game in self._sessions if isinstance(game, LiveGame)]
        is_first = not all(game.is_read for game in games)
        with anyio.move_on_after(
            _FIRST_LISTING_SECONDS if is_first else _LISTING_SECONDS
        ):
            with suppress(Unavailable):
                await self._journals.look_for_news()
            for game in games:
                if game.journal.has_news or not game.is_read:
                    with suppress(HanoiError):
                        await game.catch_up()
        games = [game for game in games if not game.closed]
        unread = sum(not game.is_read for game in games)
        if unread:
            raise Unavailable(
                f"the server is still reading {unread:,} games; try again"
            )
        return games

    @property
    def problem(self) -> str | None:
        return self._journals.problem

    async def run(self) -> None:
        """Look now and then for moves of which another node's notice was lost."""
        while True:
            await anyio.sleep(_LOOK_SECONDS)
            with suppress(Unavailable):
                await self._journals.look_for_news()

    async def _exists(self, name: str) -> bool:
        try:
            with suppress(Damaged):
                await self._sessions.find(name)
        except NotFound:
            return False
        return True

    async def _add(self, name: str, setup: GameSetup) -> None:
        if not setup.guest:
            self._sessions.check_room()
        elif self._sessions.guests >= self.players:
            raise Unavailable(
                f"the server has all the games that it takes ({self.players}); "
                "try again later"
            )
        # The journal comes first, so that a stored game without one has lost it.
        with anyio.CancelScope(shield=True):
            await self._journals.create(name, setup)
            try:
                await self._sessions.create(name, setup)
            except HanoiError:
                await self._journals.discard(name, setup)
                raise


def _name_taken(name: str, guest: bool) -> Exists:
    if guest:
        return Exists(f"the name {name} is taken; choose another")
    return name_taken(name)
