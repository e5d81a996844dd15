"""A command's way into the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, TypeVarTuple

import anyio

from hanoi_stream.host.processes import ignore_busy_wakeups

Args = TypeVarTuple("Args")
Result = TypeVar("Result")


def run_async(function: Callable[[*Args], Awaitable[Result]], *args: *Args) -> Result:
    async def main() -> Result:
        ignore_busy_wakeups()
        asyncio.get_running_loop().set_exception_handler(_report_error)
        return await function(*args)

    return anyio.run(main)


def _report_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # When a proxy hangs up, websockets raises this beside the error that we report.
    if not isinstance(context.get("exception"), EOFError):
        loop.default_exception_handler(context)
