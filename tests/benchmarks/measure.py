"""Rounds, ratios and floors.

A machine's speed drifts, so contenders take turns, and a ratio is taken within each
round. What is reported is the median of those ratios, with their range. It can differ
from the ratio of two medians.
"""

import os
import subprocess
import time
from contextlib import suppress
from statistics import median

from tests.benchmarks.contenders import resident_bytes
from tests.support import process

ROUNDS = int(os.environ.get("ROUNDS", 5))
missed = []


def interleaved(**contenders):
    results = {name: [] for name in contenders}
    order = list(contenders)
    for _ in range(ROUNDS):
        for name in order:
            results[name].append(contenders[name]())
        order.reverse()  # so that a drift favours nobody
    return results


def report(what, value, least=None, most=None, *, rounds=None):
    """A limit is missed only if all rounds but one at most are beyond it."""
    rounds = rounds or [value]
    within = [
        (not least or each >= least) and (not most or each <= most) for each in rounds
    ]
    notes = []
    if len(rounds) > 1:
        notes.append(f"({min(rounds):,.2f} to {max(rounds):,.2f})")
    if least or most:
        notes.append(f"at least {least:g}" if least else f"at most {most:g}")
    if sum(within) < min(2, len(rounds) / 2):
        notes.append("MISSED")
        missed.append(what)
    elif sum(within) < len(rounds) / 2:
        notes.append("too close to call")
    print(f"  {what:52}{value:12,.2f}  {'  '.join(notes)}", flush=True)


def report_ratio(what, ours, theirs, least=None, most=None):
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    report(what, median(ratios), least, most, rounds=ratios)


def timed(*command, **options):
    """Seconds and peak resident bytes of a process, start-up included."""
    began, peak = time.perf_counter(), 0
    with process(command, **{"stdout": subprocess.DEVNULL, **options}) as child:
        while child.poll() is None:
            with suppress(OSError, IndexError):
                peak = resident_bytes(child.pid, "VmHWM")
            time.sleep(0.005)
        assert child.returncode == 0, child.stderr.read()
    return time.perf_counter() - began, peak
