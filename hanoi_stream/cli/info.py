from contextlib import closing
from pathlib import Path

import click

from hanoi_stream.cli.options import json_option
from hanoi_stream.cli.output import note, note_end, progress_bar
from hanoi_stream.recording.reader import Recording
from hanoi_stream.recording.survey import survey
from hanoi_stream.recording.survey import verify as verify_moves
from hanoi_stream.wire.codec import to_json
from hanoi_stream.wire.events import End


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--verify",
    is_flag=True,
    help="Check every move, and exit 0 only if the file is complete.",
)
@json_option
def info(file: Path, verify: bool, as_json: bool) -> int:
    """Say what the recording FILE holds, and whether it is complete, unfinished or damaged."""
    with closing(Recording(file)) as recording, progress_bar("Checking") as progress:
        found = (verify_moves if verify else survey)(recording, progress)
        facts = {
            "status": found.status,
            "disks": recording.hello.disks,
            "first_step": recording.hello.first,
            "last_step": found.last.last_step,
            "moves": found.last.last_step - recording.hello.first,
            "duration": round(found.last.elapsed, 6),
            "bytes": recording.frames.size,
        }
    click.echo(
        to_json(facts)
        if as_json
        else "\n".join(f"{key + ':':12}{value}" for key, value in facts.items())
    )
    if found.damage:
        note(f"error: {found.damage}")
    elif verify and found.status == "unfinished":
        note_end(End(found.last.last_step, "unfinished"))
    return int(found.status == "damaged" or (verify and found.status != "complete"))
