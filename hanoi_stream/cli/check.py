import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import click

from hanoi_stream.api.checking import examine_dataset, examine_file
from hanoi_stream.cli.options import json_option, list_options, puzzle_options
from hanoi_stream.cli.output import progress_bar
from hanoi_stream.cli.report_text import EXIT_CODES, in_words, summary
from hanoi_stream.errors import Unreadable
from hanoi_stream.host.terminals import expand_wildcards
from hanoi_stream.lists.move_list import PuzzleOptions
from hanoi_stream.reports.dataset import FieldNames
from hanoi_stream.reports.report import Findings, report_fields
from hanoi_stream.reports.spreadsheet import as_csv
from hanoi_stream.sources.text import check_encoding
from hanoi_stream.wire.codec import Fields, to_json


class _Result(NamedTuple):
    title: str
    findings: Findings
    fields: Fields


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1)
@puzzle_options
@list_options
@json_option
@click.option("--csv", "to_csv", is_flag=True, help="Print CSV, a row for each report.")
@click.option(
    "--dataset", metavar="FILE", help="Judge each row of a .jsonl or .csv file."
)
@click.option("--text-field", metavar="F", help="The dataset's field with the answer.")
@click.option("--disks-field", metavar="F", help="Its field with the number of disks.")
@click.option("--start-field", metavar="F", help="Its field with the start.")
@click.option("--goal-field", metavar="F", help="Its field with the goal.")
def check(
    files: tuple[str, ...],
    puzzle: PuzzleOptions,
    as_json: bool,
    to_csv: bool,
    dataset: str | None,
    **fields: str | None,
) -> int:
    """Judge move lists and recordings. A FILE of - is standard input.

    Exits 0 if all reach the goal by legal moves, 2 if any cannot be read, and else 1.
    """
    _check_usage(bool(files), as_json and to_csv, dataset, fields)
    # A mistake in the options is no file's fault.
    puzzle.check()
    check_encoding(puzzle.encoding or "utf-8")
    names = expand_wildcards(files)
    noun = "row" if dataset else "file"
    results = _rows(dataset, fields, puzzle) if dataset else _files(names, puzzle)
    results = _with_progress(results, len(names) or None, noun)
    if to_csv or sys.stdout.isatty():
        results = list(results)  # so that the bar is gone before they are printed

    reports, rows = [], []
    for title, findings, report in results:
        reports.append(findings.report)
        if to_csv:
            rows.append(report)
        elif as_json:
            click.echo(to_json(report))
        else:
            click.echo("\n".join(in_words(title, findings)) + "\n" * (len(names) != 1))
    if not reports:
        raise Unreadable(f"{dataset} has no rows")
    if to_csv:
        click.echo(as_csv(rows), nl=False)
    if len(names) != 1:
        click.echo("\n".join(summary(reports, noun)), err=as_json or to_csv)
    return max(EXIT_CODES[report.verdict] for report in reports)


def _check_usage(
    has_files: bool, has_two_formats: bool, dataset: str | None, fields: Fields
) -> None:
    if has_files == bool(dataset):
        raise click.UsageError("Name files or a --dataset, but not both")
    if has_two_formats:
        raise click.UsageError("Give --json or --csv, not both")
    if dataset and not fields["text_field"]:
        raise click.UsageError("--dataset needs --text-field")
    if not dataset and any(fields.values()):
        raise click.UsageError("The options for fields go with --dataset")


def _files(names: list[str], puzzle: PuzzleOptions) -> Iterable[_Result]:
    for name in names:
        findings = examine_file(name, puzzle)
        yield _Result(name, findings, report_fields(findings.report))


def _rows(dataset: str, fields: Fields, puzzle: PuzzleOptions) -> Iterable[_Result]:
    columns = FieldNames(*(fields[f"{part}_field"] for part in FieldNames._fields))
    rows = examine_dataset(dataset, columns, puzzle)
    for row, (findings, others) in enumerate(rows, 1):
        report = report_fields(findings.report) | {"row": row, "fields": others}
        yield _Result(f"{dataset}, row {row}", findings, report)


def _with_progress(
    results: Iterable[_Result], total: int | None, noun: str
) -> Iterator[_Result]:
    with progress_bar("Checking", wanted=total != 1, unit=f"{noun}s") as progress:
        for done, result in enumerate(results, 1):
            progress(done, total)
            yield result
