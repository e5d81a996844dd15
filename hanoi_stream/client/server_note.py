"""The note that a server leaves in its folder, by which its own user finds it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import anyio

from hanoi_stream.errors import Damaged
from hanoi_stream.host.files import write_privately
from hanoi_stream.wire.codec import decode, to_json

DEFAULT_FOLDER = "recordings"
STATE_FOLDER = ".sessions"
_FILE_NAME = "server"
_CHECK_SECONDS = 1.0


class ServerNote(NamedTuple):
    """A running server's address and control token.

    `made_up` says that the server chose the token, and its operator did not.
    """

    url: str
    token: str
    made_up: bool = False


def write_note(folder: Path, note: ServerNote) -> None:
    """Write the note, for its owner alone to read. Raises OSError."""
    data = to_json(note._asdict()).encode()
    write_privately(folder / STATE_FOLDER / _FILE_NAME, data)


def read_note(folder: Path) -> ServerNote | None:
    try:
        return ServerNote(**decode((folder / STATE_FOLDER / _FILE_NAME).read_text()))
    except (OSError, ValueError, TypeError, Damaged):
        return None


async def keep_note(folder: Path, note: ServerNote) -> None:
    """Write the note again whenever somebody deletes it."""
    while True:
        await anyio.sleep(_CHECK_SECONDS)
        with suppress(OSError):
            if not (folder / STATE_FOLDER / _FILE_NAME).exists():
                await anyio.to_thread.run_sync(write_note, folder, note)
