from contextlib import closing

import click

from hanoi_stream.cli.options import json_option
from hanoi_stream.cli.output import note, note_end, progress_bar
from hanoi_stream.errors import with_advice
from hanoi_stream.recording import survey
from hanoi_stream.sources.local import open_recording
from hanoi_stream.wire.codec import to_json
from hanoi_stream.wire.events import End


@click.command()
@click.argument("file")
@click.option(
    "--verify",
    is_flag=True,
    help="Check every move, and exit 0 only if the file is complete.",
)
@json_option
def info(file: str, verify: bool, as_json: bool) -> int:
    """Say what the recording FILE holds, and whether it is whole.

    A FILE of - is standard input.
    """
    examine = survey.verify if verify else survey.survey
    with (
        closing(open_recording(file)) as recording,
        progress_bar("Checking") as progress,
    ):
        found = examine(recording, progress)
    facts = {
        "status": found.status,
        "disks": recording.hello.disks,
        "first_step": recording.hello.first,
        "last_step": found.last.last_step,
        "moves": found.last.last_step - recording.hello.first,
        "duration": round(found.last.elapsed, 6),
        "bytes": recording.index.size,
    }
    if as_json:
        click.echo(to_json(facts))
    else:
        for key, value in facts.items():
            click.echo(f"{key + ':':12}{value}")

    if found.damage:
        note(f"error: {with_advice(found.damage)}")
        return 1
    if verify and found.status == "unfinished":
        note_end(End(found.last.last_step, "unfinished"))
        return 1
    return 0
