from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path

import anyio
import click

from hanoi_stream.cli.options import (
    DEFAULT_FOLDER,
    PATH,
    SESSION_DISKS,
    SINCE,
    Command,
    json_option,
    number,
    puzzle_options,
)
from hanoi_stream.client.control import ControlClient
from hanoi_stream.client.urls import DEFAULT_URL
from hanoi_stream.errors import Damaged, printable
from hanoi_stream.live.timeline import MAX_RATE
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.stream.subscription import Since
from hanoi_stream.wire.codec import Fields, to_json
from hanoi_stream.wire.numbers import parse_float, parse_step
from hanoi_stream.words import counted, format_rate

_FLAGS = ("--json", "--paused", "--help", "-h")

name_argument = click.argument("name", default="main")
rate_option = click.option(
    "--rate", type=number("r", high=MAX_RATE), help="Moves a second."
)


class _Actions(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """An action's options may also stand before it, so move it to the front."""
        at = 0
        while at < len(args) and args[at].startswith("-"):
            has_value = args[at] not in _FLAGS and "=" not in args[at]
            at += 2 if has_value else 1
        return super().parse_args(ctx, args[at : at + 1] + args[:at] + args[at + 1 :])


@click.group(cls=_Actions)
def session() -> None:
    """List live sessions, or control one for everybody. NAME is main by default.

    On the server's machine, the address and the token are found through --dir.
    """


def server_options(action: Callable[..., list[Fields]]) -> Command:
    """Passes the action `server`, and prints the sessions that it returns."""

    @click.option(
        "--server", "url", metavar="URL", help=f"The server.  [default: {DEFAULT_URL}]"
    )
    @click.option(
        "--token",
        metavar="T",
        envvar="HANOI_STREAM_TOKEN",
        help="Its token for control.",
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
    @json_option
    @wraps(action)
    def run(
        url: str | None,
        token: str | None,
        folder: Path,
        as_json: bool,
        **others: object,
    ) -> None:
        states = action(server=ControlClient.find(url, token, folder), **others)
        describe = to_json if as_json else _describe
        try:
            for state in states:
                click.echo(describe(state))
        except (KeyError, TypeError, ValueError):
            raise Damaged("the answer describes no sessions; check --server") from None

    return run


@session.command("list")
@server_options
def list_sessions(server: ControlClient) -> list[Fields]:
    """List the live sessions."""
    states: list[Fields] = server.list_streams().get("live", [])
    return states


@session.command()
@name_argument
@puzzle_options
@rate_option
@click.option("--since", type=SINCE, help="Start after step K.")
@click.option("--paused", is_flag=True, help="Wait until resumed.")
@server_options
def create(
    server: ControlClient,
    name: str,
    puzzle: PuzzleOptions,
    rate: float | None,
    since: Since,
    paused: bool,
) -> list[Fields]:
    """Make a session, of 6 disks by default."""
    made = puzzle.puzzle(SESSION_DISKS)
    fields = {"rate": rate, "since": since, "paused": paused}
    return _request(server, "create", name, start=made.start, goal=made.goal, **fields)


@session.command("rate")
@click.argument("words", metavar="[NAME] RATE", nargs=-1)
@rate_option
@server_options
def set_rate(
    server: ControlClient, words: tuple[str, ...], rate: float | None
) -> list[Fields]:
    """Set its moves a second."""
    names = list(words)
    if rate is None:
        if not names:
            raise click.UsageError("Give the rate, as in `session rate main 4`")
        rate = parse_float("rate", names.pop(), high=MAX_RATE)
    return _request(server, "rate", _name_in(names), rate=rate)


@session.command()
@click.argument("words", metavar="[NAME] STEP", nargs=-1)
@server_options
def seek(server: ControlClient, words: tuple[str, ...]) -> list[Fields]:
    """Pause, and show everybody that step."""
    if not words:
        raise click.UsageError("Give the step, as in `session seek main 7`")
    step = parse_step("step", words[-1])
    return _request(server, "seek", _name_in(words[:-1]), step=step)


def _name_in(words: Sequence[str]) -> str:
    if len(words) > 1:
        raise click.UsageError(f"Got an unexpected argument, {words[-1]}")
    return words[0] if words else "main"


def _add_action(kind: str, help: str) -> None:
    @session.command(kind, help=help)
    @name_argument
    @server_options
    def action(server: ControlClient, name: str) -> list[Fields]:
        return _request(server, kind, name)


_add_action("pause", "Stop its clock.")
_add_action("resume", "Start its clock.")
_add_action("step", "Go one step on, and stay paused.")
_add_action("back", "Show everybody the step before, and stay paused.")
_add_action("delete", "Delete it. Its recording stays.")


def _request(
    server: ControlClient, kind: str, name: str, **fields: object
) -> list[Fields]:
    return [anyio.run(server.request, {"type": kind, "session": name, **fields})]


def _describe(state: Fields) -> str:
    if "step" not in state:
        return printable(f"{state['session']}: deleted")
    step, total = int(state["step"]), int(state["total"])
    doing = "running"
    if step == total and state.get("focus") is None:
        doing = "finished"
    elif state["paused"]:
        doing = "paused"
    if state.get("focus") is not None:
        doing += f", showing step {int(state['focus']):,}"
    disks = counted(state["disks"], "disk")
    return printable(
        f"{state['name']}: {doing}, step {step:,} of {total:,}, {disks}, "
        + format_rate(state["rate"])
    )
