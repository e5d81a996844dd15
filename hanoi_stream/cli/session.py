from pathlib import Path
from typing import Any
from urllib.parse import SplitResult

import anyio
import click

from hanoi_stream.cli.options import (
    DEFAULT_FOLDER,
    SESSION_DISKS,
    given_by,
    json_option,
    puzzle_options,
)
from hanoi_stream.client.control import list_streams, read_note, request
from hanoi_stream.client.socket import DEFAULT_URL, is_loopback, split_url
from hanoi_stream.errors import Damaged, Unauthorized, printable
from hanoi_stream.live.timeline import MAX_RATE
from hanoi_stream.wire.codec import Fields, to_json
from hanoi_stream.wire.numbers import parse_float

_ACTIONS = ("list", "create", "pause", "resume", "step", "rate", "delete")


@click.command(
    epilog="On the server's machine, the address and the token are found through --dir."
)
@click.argument("action", type=click.Choice(_ACTIONS))
@click.argument("words", metavar="[NAME] [RATE]", nargs=-1)
@puzzle_options
@click.option("--rate", metavar="R", help="For create and rate: moves a second.")
@click.option("--since", metavar="K", help="For create: start after step K.")
@click.option("--paused", is_flag=True, help="For create: wait until resumed.")
@click.option("--server", metavar="URL", help=f"The server.  [default: {DEFAULT_URL}]")
@click.option(
    "--token", metavar="T", envvar="HANOI_STREAM_TOKEN", help="Its token for control."
)
@click.option(
    "--dir",
    "folder",
    type=click.Path(path_type=Path),
    envvar="HANOI_STREAM_DIR",
    default=DEFAULT_FOLDER,
    help=f"The server's folder.  [default: {DEFAULT_FOLDER}]",
)
@json_option
def session(action: str, words: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List live sessions, or control the one called NAME (by default main) for everybody."""
    fields = _request(action, list(words), options)
    server, token = _find_server(options["server"], options["token"], options["folder"])
    if action == "list":
        states = list_streams(server, token).get("live", [])
    elif token is None:
        raise Unauthorized(
            "control needs the server's token; give --token, or the server's --dir"
        )
    else:
        states = [anyio.run(request, server, {**fields, "token": token})]
    try:
        for state in states:
            click.echo(to_json(state) if as_json else printable(_describe(state)))
    except (KeyError, TypeError, ValueError):
        raise Damaged("the answer describes no sessions; check --server") from None


def _request(action: str, words: list[str], options: dict[str, Any]) -> Fields:
    puzzle, rate = (
        given_by(options["disks"], options["start"], options["goal"]),
        options["rate"],
    )
    if action == "rate" and rate is None:
        if not words:
            raise click.UsageError("Give the rate, as in `session rate main 4`")
        rate = words.pop()
    if len(words) > (action != "list"):
        raise click.UsageError(f"Got an unexpected argument, {words[-1]}")
    creating = puzzle.names_puzzle or options["paused"] or options["since"] is not None
    if action != "create" and (creating or (rate is not None and action != "rate")):
        raise click.UsageError(f"Those options do not go with {action}")
    fields: Fields = {"type": action, "session": words[0] if words else "main"}
    if rate is not None:
        fields["rate"] = parse_float("rate", rate, high=MAX_RATE)
    if action == "create":
        made = puzzle.puzzle(SESSION_DISKS)
        fields |= {"start": made.start, "goal": made.goal}
        fields |= {"since": options["since"], "paused": options["paused"]}
    return fields


def _find_server(
    url: str | None, token: str | None, folder: Path
) -> tuple[SplitResult, str | None]:
    note = read_note(folder)
    server = split_url(url or (note.url if note else DEFAULT_URL))
    if note and not token:
        # The noted token goes to no other server than the one that left it.
        noted = split_url(note.url)
        same_host = server.hostname == noted.hostname or is_loopback(server.hostname)
        token = note.token if same_host and server.port == noted.port else None
    return server, token


def _describe(state: Fields) -> str:
    if "step" not in state:
        return f"{state['session']}: deleted"
    step, total = int(state["step"]), int(state["total"])
    doing = "finished" if step == total else "paused" if state["paused"] else "running"
    rate = f"{state['rate']:,.10g} moves/s"
    return f"{state['name']}: {doing}, step {step:,} of {total:,}, {state['disks']} disks, {rate}"
