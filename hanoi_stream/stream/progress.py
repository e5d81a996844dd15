"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with how many moves are done, and of how many."""


def no_progress(done: int, total: int | None) -> None:
    pass
