import logging
import re
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import anyio
import click

from hanoi_stream.cli.options import (
    DEFAULT_FOLDER,
    SESSION_DISKS,
    Command,
    first_peg_option,
    given_by,
    puzzle_options,
    window_options,
)
from hanoi_stream.cli.output import note_assumed
from hanoi_stream.client.control import STATE_FOLDER, LocalServer, leave_note
from hanoi_stream.errors import BadRequest, printable
from hanoi_stream.live.file_store import open_file_store
from hanoi_stream.live.store import Store
from hanoi_stream.live.timeline import DEFAULT_RATE, MAX_RATE, Broadcast
from hanoi_stream.server.app import Running, run_server
from hanoi_stream.server.settings import Launch, Settings
from hanoi_stream.sources.files import guesses_about, open_file
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog
from hanoi_stream.wire.numbers import parse_float, parse_int

_PATH = click.Path(path_type=Path)


def _setting(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that an environment variable can also give."""
    variable = "HANOI_STREAM_" + flag[2:].upper().replace("-", "_")
    return click.option(flag, *names, envvar=variable, show_default=True, **details)


@click.command(
    epilog="--dir and the options after it can also be set as HANOI_STREAM_DIR, and so on."
)
@click.argument("file", required=False)
@puzzle_options
@first_peg_option
@window_options
@click.option("--name", default="main", show_default=True, help="The session's name.")
@click.option(
    "--rate",
    metavar="R",
    default=f"{DEFAULT_RATE:g}",
    show_default=True,
    help="Moves a second.",
)
@click.option(
    "--paused", is_flag=True, help="Wait for the presenter, not for the first viewer."
)
@click.option(
    "--resume", is_flag=True, help="Go on with the stored session of that name."
)
@click.option("--record", is_flag=True, help="Record each session into --dir.")
@click.option(
    "--open",
    "open_browser",
    is_flag=True,
    help="Open the presenter's page in a browser.",
)
@_setting(
    "--dir",
    "folder",
    type=_PATH,
    default=DEFAULT_FOLDER,
    help="Recordings and stored sessions.",
)
@_setting("--host", default="127.0.0.1", help="The address to listen on.")
@_setting("--port", metavar="N", default="8765", help="0 picks a free one.")
@_setting("--token", metavar="T", help="The token for control; made up if not given.")
@_setting("--view-token", metavar="T", help="A token that viewers then need.")
@_setting(
    "--allow-origin",
    metavar="ORIGIN",
    multiple=True,
    help="Let pages of this origin connect.",
)
@_setting("--tls-cert", type=_PATH, help="A PEM certificate, for wss and https.")
@_setting("--tls-key", type=_PATH, help="Its private key.")
@_setting(
    "--max-clients",
    metavar="N",
    help="10,000 unless the limit on open files allows fewer.",
)
@_setting(
    "--stall-timeout",
    metavar="S",
    default="60",
    help="Drop a client that reads nothing for so long.",
)
@_setting(
    "--nats",
    metavar="URL",
    multiple=True,
    help="Share live sessions with other nodes through NATS.",
)
@_setting(
    "--nats-replicas",
    metavar="N",
    default="1",
    help="Copies of the bucket, when it is first made.",
)
def serve(file: str | None, **options: Any) -> int:
    """Run the server, with one live session: a puzzle (6 disks by default), or a recording or move list."""
    settings, store = _settings(options), _store(file, options)
    given = given_by(
        options["disks"], options["start"], options["goal"], options["first_peg"]
    )
    with closing(
        open_file(file, given) if file else SolveLog(given.puzzle(SESSION_DISKS))
    ) as track:
        note_assumed(guesses_about(track))
        launch = Launch(
            options["name"],
            track,
            parse_float("rate", options["rate"], high=MAX_RATE),
            Subscription.checked(options["since"], options["limit"]),
            Broadcast(str(Path(file).absolute()), track.hello.id, given.first_peg)
            if file
            else None,
            paused=options["paused"],
            resume=options["resume"],
            named=bool(file) or given.names_puzzle,
        )
        _log_in_lines()
        return anyio.run(_serve, settings, launch, store, options["open_browser"])


def _settings(options: dict[str, Any]) -> Settings:
    if bool(options["tls_cert"]) != bool(options["tls_key"]):
        raise BadRequest("--tls-cert and --tls-key go together; give both")
    if "" in (options["token"], options["view_token"]):
        raise BadRequest("a token cannot be empty; give one, or leave the option out")
    if options["token"] and options["token"] == options["view_token"]:
        raise BadRequest(
            "--view-token must differ from --token, or every viewer could control"
        )
    return Settings(
        options["folder"],
        options["host"],
        parse_int("--port", options["port"], 0, 65535),
        options["record"],
        view_token=options["view_token"],
        allowed_origins=options["allow_origin"],
        tls=(options["tls_cert"], options["tls_key"]) if options["tls_cert"] else None,
        max_clients=None
        if options["max_clients"] is None
        else parse_int("--max-clients", options["max_clients"], 1, 10**7),
        stall_timeout=parse_float("--stall-timeout", options["stall_timeout"]),
        **({"token": options["token"]} if options["token"] else {}),
    )


def _store(
    file: str | None, options: dict[str, Any]
) -> AbstractAsyncContextManager[Store]:
    if not options["nats"]:
        return open_file_store(options["folder"] / STATE_FOLDER)
    if file:
        raise BadRequest(
            "a file lies on one node only, so a cluster cannot broadcast it; leave out --nats"
        )
    if not options["token"]:
        raise BadRequest("--nats needs --token, the same on every node")
    if not find_spec("nats"):
        raise BadRequest(
            "--nats needs the nats extra; install it with `pip install 'hanoi-stream[nats]'`"
        )
    from hanoi_stream.live.nats_store import open_nats_store

    options["folder"].mkdir(
        parents=True, exist_ok=True
    )  # fail before the cluster hears of us
    addresses = [address for some in options["nats"] for address in some.split(",")]
    return open_nats_store(
        addresses, parse_int("--nats-replicas", options["nats_replicas"], 1, 5)
    )


class _OneLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def _log_in_lines() -> None:
    logging.getLogger().handlers[0].setFormatter(
        _OneLine("%(asctime)s %(levelname)s %(message)s")
    )
    logging.getLogger("hanoi_stream").setLevel(logging.INFO)


async def _serve(
    settings: Settings,
    launch: Launch,
    store: AbstractAsyncContextManager[Store],
    open_browser: bool,
) -> int:
    with ExitStack() as until_shut_down:
        async with run_server(settings, launch, store) as running:
            # Not sooner: a start-up that waits for its broker must stay easy to stop.
            signals = until_shut_down.enter_context(
                anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM)
            )
            leave_note(settings.folder, LocalServer(running.url, settings.token))
            presenter = _announce(settings, running)
            if open_browser:
                # A text-mode browser does not return until it is closed.
                threading.Thread(
                    target=webbrowser.open, args=[presenter], daemon=True
                ).start()
            return 130 if await anext(signals) == signal.SIGINT else 0


def _announce(settings: Settings, running: Running) -> str:
    """Print where the server is, and return the presenter's link."""
    session = running.session
    query = {"stream": f"live/{session.name}"} | (
        {"token": settings.view_token} if settings.view_token else {}
    )
    # Nobody can browse to "all addresses".
    page = re.sub(
        r"//(0\.0\.0\.0|\[::\]|):",
        f"//{socket.gethostname()}:",
        running.url.replace("ws", "http", 1),
    )
    viewers = f"{page}/?{urlencode(query, safe='/')}"
    presenter = f"{viewers}#{urlencode({'token': settings.token})}"
    click.echo(
        f"Listening on {running.url}\n"
        f"Session:   {session.name}, {session.timeline.puzzle}\n"
        f"Viewers:   {viewers}\n"
        f"Presenter: {presenter}"
    )
    return presenter
