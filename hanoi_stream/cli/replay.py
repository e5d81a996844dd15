from contextlib import closing
from pathlib import Path

import anyio
import click

from hanoi_stream.cli.options import format_option, window_options
from hanoi_stream.cli.watch import watch
from hanoi_stream.recording.reader import Recording
from hanoi_stream.sources.named import Opened
from hanoi_stream.stream.playback import Pace, Playback
from hanoi_stream.stream.source import Subscription


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@window_options
@click.option("--speed", metavar="X", help="Play X times as fast as recorded.")
@click.option(
    "--rate", metavar="R", help="Play R moves a second instead; 0 is no waiting."
)
@click.option(
    "--max-wait",
    metavar="S",
    help="Cut longer pauses to S seconds; 0 is no cap.  [default: 5]",
)
@format_option("Print lines in this format instead of drawing.")
def replay(
    file: Path,
    since: str | None,
    limit: str | None,
    speed: str | None,
    rate: str | None,
    max_wait: str | None,
    format_name: str | None,
) -> None:
    """Play the recording FILE at its recorded timing. With --rate 0 and --format, export it."""
    pace, window = (
        Pace.checked(rate, speed, max_wait),
        Subscription.checked(since, limit),
    )
    with closing(Recording(file)) as recording:
        anyio.run(
            watch, Opened(str(file), Playback(recording, pace), window), format_name
        )
