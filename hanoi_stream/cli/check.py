import shutil
from collections import Counter
from collections.abc import Iterator

import click

from hanoi_stream.cli.options import first_peg_option, json_option, puzzle_options
from hanoi_stream.errors import printable
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.puzzle.position import count_disks
from hanoi_stream.puzzle.rules import Pegs
from hanoi_stream.sources.report import Report, report_on
from hanoi_stream.system import expand_wildcards
from hanoi_stream.wire.codec import to_json
from hanoi_stream.words import counted

_EXIT_CODES = {"optimal": 0, "solved": 0, "unsolved": 1, "illegal": 1, "unreadable": 2}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@puzzle_options
@first_peg_option
@json_option
def check(files: tuple[str, ...], puzzle: PuzzleOptions, as_json: bool) -> int:
    """Judge move lists and recordings. A FILE of - is standard input.

    Exits 0 if all reach the goal by legal moves, 2 if any cannot be read, and else 1.
    """
    puzzle.puzzle(default_disks=1)  # a mistake in the options is no file's fault
    names = expand_wildcards(files)
    verdicts = Counter[str]()
    for name in names:
        report = report_on(name, puzzle)
        verdicts[report.verdict] += 1
        if as_json:
            click.echo(to_json(report.fields()))
            continue
        click.echo("\n".join(_lines(report)))
        if len(names) > 1:
            click.echo()
    if len(names) > 1:
        counts = [f"{verdicts[name]} {name}" for name in _EXIT_CODES if verdicts[name]]
        click.echo(f"{len(names)} files: {', '.join(counts)}", err=as_json)
    return max(_EXIT_CODES[verdict] for verdict in verdicts)


def _lines(report: Report) -> Iterator[str]:
    judge = report.judge
    yield f"{printable(report.file)}: {click.style(report.verdict, bold=True)}"
    if judge is None:
        yield f"  {report.error}"
        return
    moves = counted(report.legal_moves, "legal move")
    if judge.remaining:
        moves += f"; {judge.remaining:,} more would reach the goal"
    yield f"  {moves}. The fewest is {report.optimal_moves:,}."

    waste, illegal = judge.first_wasteful, report.illegal
    if waste:
        place = _place(waste.step, report.waste_line)
        yield f"  First wasteful: {place}: {judge.wasteful_action}; {waste.advice}."
    if illegal:
        place = _place(illegal.step, illegal.line)
        yield f"  First illegal:  {place}: {illegal.reason}."
        yield f"\n{_draw(judge.pegs)}\n"
    for guess in report.assumed:
        yield f"  Assumed: {printable(guess)}."


def _place(step: int, line: int | None) -> str:
    if line is None:
        return f"move {step:,}"
    return f"move {step:,}, line {line}"


def _draw(pegs: Pegs) -> str:
    from hanoi_stream.viewer.picture import board, printed

    width = min(shutil.get_terminal_size().columns, 12 * count_disks(pegs) + 37, 100)
    return printed(board(pegs, None, width, 16))
