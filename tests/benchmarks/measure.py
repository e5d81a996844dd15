"""Rounds, ratios and floors."""

import os
import subprocess
import time
from contextlib import suppress
from statistics import median

from tests.benchmarks.contenders import resident_bytes
from tests.support import process

ROUNDS = int(os.environ.get("ROUNDS", 3))
missed = []


def interleaved(**contenders):
    results = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, contender in contenders.items():
            results[name].append(contender())
    return results


def report(what, value, least=None, most=None):
    ok = (least is None or value >= least) and (most is None or value <= most)
    goal = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    print(f"  {what:52}{value:14,.2f}  {goal}{'' if ok else '  MISSED'}", flush=True)
    if not ok:
        missed.append(what)


def ratio(ours, theirs):
    return median(a / b for a, b in zip(ours, theirs, strict=True))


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
