"""Reports as CSV, in which no cell can run as a formula."""

import csv
import io
import json
from collections.abc import Iterator

from hanoi_stream.errors import printable
from hanoi_stream.reports.report import Report, report_fields
from hanoi_stream.wire.codec import Fields

_BETTER = dict.fromkeys(("disk", "from", "to"))
_NESTED = {
    "first_illegal": dict.fromkeys(("step", "line", "reason", "kind"))
    | {"better": _BETTER},
    "first_wasteful": {"step": None, "better": _BETTER},
}


def as_csv(reports: list[Fields]) -> str:
    """Every report has the same columns, and after them those of a dataset's rows."""
    blank = report_fields(Report(None)) | _NESTED
    rows = [dict(_flatten(fields)) for fields in reports]
    names = dict(_flatten(blank))
    for row in rows:
        names |= row
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    columns = [
        name for name in names if name not in _NESTED and not name.endswith("_better")
    ]
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return output.getvalue()


def _flatten(fields: Fields, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}_")
        elif key == "assumed" and not prefix:
            yield key, "; ".join(value)
        else:
            yield prefix + key, value


def _cell(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value)
    text = "\n".join(map(printable, value.split("\n")))
    # A spreadsheet would run it as a formula.
    if text.lstrip().startswith(("=", "+", "-", "@")) and not _is_harmless(text):
        return f"'{text}"
    return text


def _is_harmless(text: str) -> bool:
    """A negative number, or the name of standard input."""
    return text[0] == "-" and not text[1:].strip("0123456789.")
