"""The options by which a command finds a server to control or to play on."""

from functools import wraps
from pathlib import Path

import click

from hanoi_stream.cli.options import PATH, Command
from hanoi_stream.client.control_client import ControlClient
from hanoi_stream.client.server_note import DEFAULT_FOLDER
from hanoi_stream.client.urls import DEFAULT_URL


def control_options(command: Command) -> Command:
    """Passes the command `server`, a ControlClient."""

    @click.option(
        "--server", "url", metavar="URL", help=f"The server.  [default: {DEFAULT_URL}]"
    )
    @click.option(
        "--token",
        metavar="T",
        envvar="HANOI_STREAM_TOKEN",
        help="Its token for control. A player may give the view token.",
    )
    @click.option(
        "--dir",
        "folder",
        type=PATH,
        envvar="HANOI_STREAM_DIR",
        default=DEFAULT_FOLDER,
        show_default=True,
        help="The server's folder.",
    )
    @wraps(command)
    def gather(
        url: str | None, token: str | None, folder: Path, **others: object
    ) -> object:
        return command(server=ControlClient.find(url, token, folder), **others)

    return gather
