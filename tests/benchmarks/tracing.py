"""What tracing costs, against running the program alone."""

import os
import shutil
import sys
from functools import partial
from statistics import median

from tests.benchmarks.measure import interleaved, report, report_ratio, timed
from tests.support import PROGRAM
from tests.tracing.programs import textbook

BUFFERED = os.environ | {"PYTHONUNBUFFERED": ""}


def seconds(folder, *command):
    with (folder / "output").open("wb") as file:
        return timed(*command, stdout=file, env=BUFFERED)[0]


def compare(folder, path, runner, ways):
    trace = partial(seconds, folder, *PROGRAM, "trace", path)
    results = interleaved(
        alone=partial(seconds, folder, runner, path),
        **{name: partial(trace, *options) for name, (options, _) in ways.items()},
    )
    report("alone, seconds", median(results["alone"]))
    for name, (_, most) in ways.items():
        report_ratio(f"{name} / alone", results[name], results["alone"], most=most)


def tracing(folder):
    print("a Python program of 16 disks, start-up included")
    (folder / "hanoi.py").write_text(textbook("py", disks=16))
    recording = "-o", folder / "traced.hanoi", "--force"
    ways = {"trace": ((), 20), "trace -o": (recording, 60)}
    compare(folder, folder / "hanoi.py", sys.executable, ways)

    print("a Java program of 10 disks")
    if not shutil.which("javac"):
        print("  no JDK is installed, so it is left out")
        return
    (folder / "Hanoi.java").write_text(textbook("java", disks=10))
    compare(folder, folder / "Hanoi.java", "java", {"trace": ((), 15)})
