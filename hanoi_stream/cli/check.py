import shutil
from collections import Counter
from collections.abc import Iterator

import click

from hanoi_stream.cli.options import (
    first_peg_option,
    given_by,
    json_option,
    puzzle_options,
)
from hanoi_stream.errors import printable
from hanoi_stream.puzzle.judge import Judgement
from hanoi_stream.sources.report import Report, report_on
from hanoi_stream.wire.codec import to_json

_EXIT_CODES = {"optimal": 0, "solved": 0, "unsolved": 1, "illegal": 1, "unreadable": 2}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@puzzle_options
@first_peg_option
@json_option
def check(files: tuple[str, ...], as_json: bool, **puzzle: str | None) -> int:
    """Judge move lists and recordings. A FILE of - is standard input.

    Exits 0 if all reach the goal by legal moves, 2 if any cannot be read, and otherwise 1.
    """
    given = given_by(**puzzle)
    given.puzzle(default_disks=1)  # a mistake in the options is no file's fault
    verdicts = Counter[str]()
    for name in files:
        report = report_on(name, given)
        if as_json:
            click.echo(to_json(report.fields()))
        else:
            click.echo("\n" * bool(verdicts) + "\n".join(_lines(report)))
        verdicts[report.verdict] += 1
    if len(files) > 1:
        counts = ", ".join(
            f"{verdicts[verdict]} {verdict}"
            for verdict in _EXIT_CODES
            if verdicts[verdict]
        )
        click.echo("\n" * (not as_json) + f"{len(files)} files: {counts}", err=as_json)
    return max(map(_EXIT_CODES.__getitem__, verdicts))


def _lines(report: Report) -> Iterator[str]:
    found = report.judgement
    yield f"{printable(report.file)}: {click.style(report.verdict, bold=True)}"
    if found is None:
        yield f"  {report.error}"
        return
    needed = (
        f"; {found.remaining:,} more would reach the goal" if found.remaining else ""
    )
    yield f"  {found.legal:,} legal move{'s' * (found.legal != 1)}{needed}. The fewest is {found.optimal:,}."
    if waste := report.waste:
        yield f"  First wasteful: {_place(waste.step, report.waste_line)}: {found.wasted}; {waste.advice}."
    if illegal := report.illegal:
        yield f"  First illegal:  {_place(illegal.step, illegal.line)}: {illegal.reason}."
        yield from ("", _drawn(found), "")
    for guess in report.assumed:
        yield f"  Assumed: {printable(guess)}."


def _place(step: int, line: int | None) -> str:
    return f"move {step:,}" + (f", line {line}" if line else "")


def _drawn(found: Judgement) -> str:
    from hanoi_stream.viewer.picture import board, printed

    width = min(shutil.get_terminal_size().columns, 12 * found.puzzle.disks + 37, 100)
    return printed(board(found.pegs, None, width, 16))
