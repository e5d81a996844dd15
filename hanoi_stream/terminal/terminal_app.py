"""What the full-screen commands share: their colours, and how they are stopped."""

import asyncio
from typing import ClassVar

import anyio
from textual.app import App
from textual.binding import Binding, BindingType

from hanoi_stream.host.processes import catching_stop_signals
from hanoi_stream.host.terminals import is_terminal
from hanoi_stream.stream.tasks import background

_TERMINAL_POLL = 0.2
_HUNG_UP = 129  # the exit code that SIGHUP gives


class TerminalApp(App[None]):
    """A full-screen command. Its `return_code` is not 0 if it was interrupted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False, priority=True)
    ]
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self) -> None:
        # Only with the terminal's own colours does NO_COLOR mean none, and not greys.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    async def run_until_quit(self) -> None:
        def stop(signal_number: int) -> None:
            self.exit(return_code=128 + signal_number)

        async with background() as tasks:
            tasks.start_soon(self._exit_without_terminal)
            with catching_stop_signals(asyncio.get_running_loop(), stop):
                await self.run_async(mouse=False)

    async def _exit_without_terminal(self) -> None:
        """Exit if the terminal closes without a signal, or Textual would spin."""
        while is_terminal(0):
            await anyio.sleep(_TERMINAL_POLL)
        self.exit(return_code=_HUNG_UP)
