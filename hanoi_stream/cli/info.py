from contextlib import closing

import click

from hanoi_stream.cli.options import json_option
from hanoi_stream.cli.output import note, note_end, progress_bar
from hanoi_stream.errors import (
    BadRequest,
    HanoiError,
    Unreadable,
    printable,
    with_advice,
)
from hanoi_stream.host.terminals import expand_wildcards
from hanoi_stream.recording import survey
from hanoi_stream.sources.local import open_recording
from hanoi_stream.wire.codec import Fields, to_json
from hanoi_stream.wire.events import End


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--verify",
    is_flag=True,
    help="Check every move, and exit 0 only if the file is complete.",
)
@json_option
def info(files: tuple[str, ...], verify: bool, as_json: bool) -> int:
    """Say what each recording holds, and whether it is whole.

    A FILE of - is standard input. Exits with the worst code of any file.
    """
    names = expand_wildcards(files)
    if len(names) == 1:
        return _describe(names[0], {}, verify, as_json)
    codes: list[int] = []
    for name in names:
        if codes and not as_json:
            click.echo()
        try:
            codes.append(_describe(name, {"file": printable(name)}, verify, as_json))
        except HanoiError as error:
            note(f"error: {with_advice(error)}")
            codes.append(2 if isinstance(error, BadRequest | Unreadable) else 1)
    return max(codes)


def _describe(file: str, heading: Fields, verify: bool, as_json: bool) -> int:
    examine = survey.verify if verify else survey.survey
    with (
        closing(open_recording(file)) as recording,
        progress_bar("Checking") as progress,
    ):
        found = examine(recording, progress)
    facts = heading | {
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
