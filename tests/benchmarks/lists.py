"""Printing and checking move lists, against plain Python programs."""

import os
import sys
from functools import partial
from statistics import median

from tests.benchmarks.measure import interleaved, report, report_ratio, timed
from tests.support import PROGRAM

RECURSIVE = """
def hanoi(n, source, target, via):
    if n:
        hanoi(n - 1, source, via, target)
        print(f"{source}>>{target}")
        hanoi(n - 1, via, target, source)
hanoi(20, "A", "C", "B")
"""
REGEX_LOOP = r"""
import re, sys
pegs = {"A": list(range(20, 0, -1)), "B": [], "C": []}
find = re.compile(sys.argv[2]).search
for line in open(sys.argv[1]):
    found = find(line)
    if found:
        source, target = pegs[found[1]], pegs[found[2]]
        assert not target or target[-1] > source[-1]
        target.append(source.pop())
assert len(pegs["C"]) == 20
"""
JSON_LOADS = "import json, sys; json.loads(open(sys.argv[1]).read().partition('=')[2])"
ROUTES = {
    "arrows": r"(\w)>>(\w)",
    "text": r"(\w) -> (\w)",
    "csv": r",([ABC]),([ABC]),",
    "jsonl": r'"from": ?"(\w)", ?"to": ?"(\w)"',
}


def printing(folder):
    print("solve --format arrows, 20 disks, to a file")

    def to_file(name, *command):
        with (folder / name).open("wb") as file:
            return timed(
                *command, stdout=file, env=os.environ | {"PYTHONUNBUFFERED": ""}
            )[0]

    results = interleaved(
        ours=partial(
            to_file, "ours", *PROGRAM, "solve", "--disks", 20, "--format", "arrows"
        ),
        plain=partial(to_file, "plain", sys.executable, "-c", RECURSIVE),
    )
    assert (folder / "ours").read_bytes() == (folder / "plain").read_bytes()
    report("ours, seconds", median(results["ours"]))
    report_ratio(
        "times as fast as a recursive Python program",
        results["plain"],
        results["ours"],
        1,
    )


def checking(folder):
    def written(disks, form):
        with (folder / "list").open("wb") as file:
            timed(*PROGRAM, "solve", "--disks", disks, "--format", form, stdout=file)
        return folder / "list"

    for form, route in ROUTES.items():
        print(f"check of 1M moves as {form}")
        path = written(20, form)
        results = interleaved(
            ours=partial(timed, *PROGRAM, "check", path),
            plain=partial(timed, sys.executable, "-c", REGEX_LOOP, path, route),
        )
        ours, plain = ([seconds for seconds, _ in runs] for runs in results.values())
        report("ours, seconds", median(ours))
        report_ratio("times as fast as a loop with one regex (aim 2)", plain, ours, 1)
        report("MB", max(peak for _, peak in results["ours"]) / 1e6, most=100)
    print("check of 1M moves as `moves = [[...]]`")
    path = written(20, "triples")
    results = interleaved(
        ours=partial(timed, *PROGRAM, "check", path),
        plain=partial(timed, sys.executable, "-c", JSON_LOADS, path),
    )
    ours, plain = ([seconds for seconds, _ in runs] for runs in results.values())
    report("ours, seconds", median(ours))
    report_ratio("times as fast as json.loads", plain, ours, 1 / 3)
    print("check of 17M moves as arrows")
    seconds, peak = timed(*PROGRAM, "check", written(24, "arrows"))
    report("seconds", seconds)
    report("MB", peak / 1e6, most=100)
