"""The screen and the keys of `play`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

import anyio
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Footer, Static

from hanoi_stream.errors import BadRequest, Conflict, HanoiError, IllegalMove, printable
from hanoi_stream.sources.table import RemoteTable, Table
from hanoi_stream.stream.tasks import background
from hanoi_stream.viewer.hand import Hand
from hanoi_stream.viewer.terminal_app import TerminalApp
from hanoi_stream.wire.plays import Play

_MOST_KEYS = 1000  # that are typed or pasted ahead
_SLOW_SECONDS = 1.0
_GOODBYE_SECONDS = 3.0

Key = Callable[[], Play | None]


class Pegs(Widget):
    def __init__(self, hand: Hand) -> None:
        super().__init__()
        self._hand = hand

    def render(self) -> Text:
        return Text("\n").join(self._hand.picture(*self.content_size))


class HandApp(TerminalApp):
    """Keys wait in line, since the one before may be waiting for the server."""

    CSS = """
    Pegs { height: 1fr; text-wrap: nowrap; text-overflow: clip; }
    Static { padding: 0 1; min-height: 1; }
    #title { text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a,A,1", "touch('A')", "Peg", key_display="a/b/c"),
        Binding("b,B,2", "touch('B')", show=False),
        Binding("c,C,3", "touch('C')", show=False),
        Binding("escape", "drop", show=False),
        Binding("u,U,backspace", "undo", "Undo", key_display="u"),
        Binding("h,H", "hint", "Hint", key_display="h"),
        Binding("q,Q", "quit", "Quit", key_display="q"),
    ]

    def __init__(self, table: Table, title: str) -> None:
        super().__init__()
        self._table = table
        self._title = title
        self._hand = Hand(table.log)
        self._keys: asyncio.Queue[Key] = asyncio.Queue(_MOST_KEYS)

    def compose(self) -> ComposeResult:
        yield Static(Text(printable(self._title)), id="title")
        yield Pegs(self._hand)
        yield Static(id="remark")
        yield Static(self._hand.status(), id="status")
        yield Footer(compact=True)

    def action_touch(self, peg: str) -> None:
        self._queue(partial(self._hand.touch, peg))

    def action_drop(self) -> None:
        self._queue(self._hand.drop)

    def action_undo(self) -> None:
        self._queue(self._hand.drop)
        self._queue(partial(Play, "undo"))

    def action_hint(self) -> None:
        self._queue(self._hand.ask_hint)

    async def obey_keys(self) -> None:
        """Raises what keeps the game from going on."""
        while True:
            key = await self._keys.get()
            try:
                play = key()
                if play:
                    await self._play(play)
            except (IllegalMove, Conflict, BadRequest) as refusal:
                self._hand.complain(str(refusal))
            finally:
                self._keys.task_done()
            self._redraw()

    async def finish(self) -> None:
        """Carry out the keys that were typed before quitting."""
        with anyio.move_on_after(_GOODBYE_SECONDS):
            await self._keys.join()

    def _queue(self, key: Key) -> None:
        with suppress(asyncio.QueueFull):
            self._keys.put_nowait(key)

    async def _play(self, play: Play) -> None:
        if not isinstance(self._table, RemoteTable):
            self._table.play(play)
            return
        async with background() as tasks:
            tasks.start_soon(self._say_if_slow)
            await self._table.send(play)
        self._hand.drop()

    async def _say_if_slow(self) -> None:
        await anyio.sleep(_SLOW_SECONDS)
        self._hand.complain("the server does not answer; trying again")
        self._redraw()

    def _redraw(self) -> None:
        if self.is_running:
            self.query_one("#remark", Static).update(self._hand.remark)
            self.query_one("#status", Static).update(self._hand.status())
            self.query_one(Pegs).refresh()


async def play_by_hand(table: Table, title: str) -> int:
    """Run until the player quits. Returns the exit code."""
    app = HandApp(table, title)
    failure = None

    async def obey() -> None:
        nonlocal failure
        try:
            await app.obey_keys()
        except HanoiError as error:
            failure = error
            app.exit()

    async with background() as tasks:
        tasks.start_soon(obey)
        await app.run_until_quit()
        if failure is None:
            await app.finish()
    if failure:
        raise failure
    return app.return_code or 0
