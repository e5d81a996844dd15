import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import anyio
import click

from hanoi_stream.cli.options import (
    DEFAULT_FOLDER,
    given_by,
    puzzle_options,
    window_options,
)
from hanoi_stream.cli.output import note
from hanoi_stream.cli.watch import draws, watch
from hanoi_stream.errors import Unavailable
from hanoi_stream.live.file_store import open_file_store
from hanoi_stream.live.timeline import DEFAULT_RATE
from hanoi_stream.server.app import run_server
from hanoi_stream.server.archive import recording_path
from hanoi_stream.server.settings import Launch, Settings
from hanoi_stream.sources.named import open_named
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog

_FOLDER = Path(DEFAULT_FOLDER)
_DEFAULT_DISKS = 4
# With nobody to press a key, the demo picks a pace and a length that end it in time.
_SECONDS, _SLOWEST, _FASTEST = 6, 5, 2000


@click.command()
@puzzle_options
@window_options
def demo(since: str | None, limit: str | None, **puzzle: str | None) -> None:
    """Serve a solve on a free port, record it into recordings/, and watch it over a real socket."""
    track, window = (
        SolveLog(given_by(**puzzle).puzzle(_DEFAULT_DISKS)),
        Subscription.checked(since, limit),
    )
    rate = DEFAULT_RATE
    if not draws(None):
        moves = (track.hello.total or 0) - window.locate(track.hello)
        moves = min(
            moves, _SECONDS * _FASTEST, moves if window.limit is None else window.limit
        )
        rate, window = (
            max(_SLOWEST, moves / _SECONDS),
            Subscription(window.since, moves),
        )
    try:
        _FOLDER.mkdir(exist_ok=True)
    except OSError as error:
        raise Unavailable(
            f"cannot make {_FOLDER}/: {error.strerror}; run the demo in a folder of yours"
        ) from None
    with tempfile.TemporaryDirectory() as store:
        anyio.run(_demo, Launch("demo", track, rate, window), Path(store))


async def _demo(launch: Launch, store: Path) -> None:
    path = None
    try:
        async with run_server(
            Settings(_FOLDER, port=0, record=True), launch, open_file_store(store)
        ) as running:
            path, url = (
                recording_path(_FOLDER, running.session),
                f"{running.url}/live/{launch.name}",
            )
            note(f"Watching {url}: {launch.track.hello.puzzle}")
            with open_named(url, Subscription()) as opened:
                await watch(opened, None)
    finally:
        if path and path.exists():
            note(f"Recorded to {path}")
            note(f"Replay it with: {_program()} replay {path}")


def _program() -> str:
    """What to type to run this program again; `make demo` does not put it on the PATH."""
    if shutil.which("hanoi-stream"):
        return "hanoi-stream"
    if sys.argv[0].endswith(".py"):
        return f"{shlex.quote(sys.executable)} -m hanoi_stream"
    return shlex.quote(sys.argv[0])
