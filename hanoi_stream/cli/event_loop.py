"""A command's way into the event loop."""

from collections.abc import Awaitable, Callable
from typing import TypeVar, TypeVarTuple

import anyio

from hanoi_stream.system import ignore_busy_wakeups

Args = TypeVarTuple("Args")
Result = TypeVar("Result")


def run_async(function: Callable[[*Args], Awaitable[Result]], *args: *Args) -> Result:
    async def main() -> Result:
        ignore_busy_wakeups()
        return await function(*args)

    return anyio.run(main)
