"""A command's way into the event loop."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, TypeVarTuple

import anyio

from hanoi_stream.host.processes import catching_stop_signals, ignore_busy_wakeups

Args = TypeVarTuple("Args")
Result = TypeVar("Result")


def run_async(function: Callable[[*Args], Awaitable[Result]], *args: *Args) -> Result:
    async def main() -> Result:
        ignore_busy_wakeups()
        asyncio.get_running_loop().set_exception_handler(_report_error)
        return await function(*args)

    return anyio.run(main)


async def until_stopped(work: Callable[[], Awaitable[Result]]) -> Result:
    """Do the work. SIGTERM cancels it as Ctrl-C does, so that it can tidy up."""
    received: list[int] = []

    def stop(number: int) -> None:
        received.append(number)
        scope.cancel()

    loop = asyncio.get_running_loop()
    with anyio.CancelScope() as scope, catching_stop_signals(loop, stop):
        return await work()
    raise (
        KeyboardInterrupt
        if received[0] == signal.SIGINT
        else SystemExit(128 + received[0])
    )


def _report_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # When a proxy hangs up, websockets raises this beside the error that we report.
    if not isinstance(context.get("exception"), EOFError):
        loop.default_exception_handler(context)
