"""The terminal viewer: the layout, the keys, and leaving the terminal as it was."""

import asyncio
import re
from collections.abc import Callable
from typing import ClassVar

import anyio
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Footer, Input, Static

from hanoi_stream.errors import Damaged, HanoiError
from hanoi_stream.sources.opening import AnySource
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.stream.tasks import background
from hanoi_stream.system import catching_stop_signals, is_terminal
from hanoi_stream.viewer import panels
from hanoi_stream.viewer.player import Player
from hanoi_stream.wire.events import End

_MOST_CALLS = 6  # beneath the pegs; a wide screen has them at the side
_TERMINAL_POLL = 0.2
_HUNG_UP = 129  # the exit code that SIGHUP gives


class Panel(Widget):
    def __init__(
        self, player: Player, draw: Callable[[Player, int, int], list[Text]]
    ) -> None:
        super().__init__(id=draw.__name__)
        self._player, self._draw = player, draw

    def render(self) -> Text:
        return Text("\n").join(self._draw(self._player, *self.content_size))


class Viewer(App[None]):
    CSS = """
    Panel { height: 1; text-wrap: nowrap; text-overflow: clip; }
    #stage, #pegs { width: 1fr; height: 1fr; }
    #calls { border-top: solid ansi_bright_black; border-title-color: ansi_default; }
    .wide #stage { layout: horizontal; }
    .wide #calls {
        width: 48; min-height: 100%; border: round ansi_bright_black; margin-top: 1;
    }
    .low #calls { max-height: 2; }
    #notices { min-height: 1; padding: 0 1; }
    #progress { height: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_play", "Play/pause"),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", "Step", key_display="←/→"),
        Binding("minus", "speed(0.5)", show=False),
        Binding("plus,equals_sign", "speed(2)", "Speed", key_display="-/+"),
        Binding("home", "start", "Jump", key_display="home/end"),
        Binding("end", "end", show=False),
        Binding("g", "ask", "Go to"),
        Binding("escape", "stop_asking", show=False),
        Binding("l", "live", "Live"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "low"), (20, "tall")]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, player: Player) -> None:
        # The terminal's own colours. Only with them does NO_COLOR mean none, rather
        # than greys.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.player, self.ready = player, anyio.Event()
        self._stale = self._offers_live = False
        self._prompt = Input(compact=True, max_length=60, disabled=True)

    def compose(self) -> ComposeResult:
        yield Panel(self.player, panels.heading)
        with Container(id="stage"):
            yield Panel(self.player, panels.pegs)
            yield Panel(self.player, panels.calls)
        yield Static(id="notices")
        yield self._prompt
        yield Panel(self.player, panels.progress)
        yield Footer(compact=True)

    def on_ready(self) -> None:
        self.query_one("#calls").border_title = "Open calls"
        self.action_stop_asking()
        self.player.changed = self._redraw_soon
        self.ready.set()

    def _redraw_soon(self) -> None:
        if not self._stale:
            self._stale = self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._stale = False
        if not self.is_running:
            return
        notices = Text("\n").join(panels.notices(self.player))
        if (shown := self.query_one("#notices", Static)).content != notices:
            shown.update(notices)
        if hello := self.player.hello:
            self.query_one("#calls").styles.height = min(hello.disks, _MOST_CALLS) + 1
        for panel in self.query(Panel):
            panel.refresh()
        if hello and hello.live != self._offers_live:
            self._offers_live = hello.live
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "live" or self._offers_live

    def action_toggle_play(self) -> None:
        self.player.toggle()

    def action_step(self, moves: int) -> None:
        self.player.step_by(moves)

    def action_speed(self, factor: float) -> None:
        self.player.speed_by(factor)

    def action_start(self) -> None:
        self.player.go_to(self.player.first)

    def action_end(self) -> None:
        self.player.go_to_end()

    def action_live(self) -> None:
        self.player.go_live()

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def action_ask(
        self, question: str = "Go to step (like 500, 10^15 or 2^64-1); esc cancels"
    ) -> None:
        prompt = self._prompt
        prompt.value, prompt.placeholder, prompt.display, prompt.disabled = (
            "",
            question,
            True,
            False,
        )
        self.screen.set_focus(prompt)

    def action_stop_asking(self) -> None:
        self._prompt.display, self._prompt.disabled = False, True

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        step, first, last = (
            typed_step(submitted.value),
            self.player.first,
            self.player.last,
        )
        if step is not None and first <= step <= last:
            self.action_stop_asking()
            self.player.go_to(step)
        else:
            self.action_ask(f"Type a step from {first} to {last}; esc cancels")


def typed_step(text: str) -> int | None:
    """`1,000`, `1e15`, `10^15` or `2^64-1`, exactly."""
    found = re.fullmatch(
        r"(\d+)(?:(\^|e)(\d\d?))?([+-]\d+)?", re.sub(r"[\s,_]", "", text.lower())
    )
    if not found:
        return None
    base, power, offset = (int(found[group] or 0) for group in (1, 3, 4))
    return int({"^": base**power, "e": base * 10**power}.get(found[2], base)) + offset


async def show(source: AnySource, subscription: Subscription) -> End | None:
    """Run the viewer until the user quits.

    Returns the end, if that was on the screen.
    """
    player = Player(source, subscription)
    viewer = Viewer(player)

    async def play() -> None:
        await viewer.ready.wait()
        try:
            await player.run()
        except HanoiError as error:
            player.trouble = error
            viewer.exit()

    def stop(signal_number: int) -> None:
        viewer.exit(return_code=128 + signal_number)

    with catching_stop_signals(asyncio.get_running_loop(), stop):
        async with background() as tasks:
            tasks.start_soon(play)
            tasks.start_soon(_exit_without_terminal, viewer)
            await viewer.run_async(mouse=False)
    if viewer.return_code:
        raise SystemExit(viewer.return_code)
    if player.trouble and (player.hello is None or isinstance(player.trouble, Damaged)):
        raise player.trouble
    return player.end


async def _exit_without_terminal(viewer: Viewer) -> None:
    """A terminal can close without a signal, and Textual would then spin."""
    while is_terminal(0):
        await anyio.sleep(_TERMINAL_POLL)
    viewer.exit(return_code=_HUNG_UP)
