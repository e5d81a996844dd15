"""What some subscribers cost the others."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.benchmarks import classroom
from tests.benchmarks import contenders as run
from tests.benchmarks.load import audience, upgrade
from tests.benchmarks.measure import ROUNDS, report
from tests.support import Server, wait_for


def fairness(folder):
    print(
        "beside 200 stalled subscribers of a fast session, "
        "then 50 unpaced and 50 JSON ones"
    )
    with Server(
        "--disks", 64, "--rate", 10**6, "--stall-timeout", 4, folder=folder
    ) as server:
        probe = partial(run.first_move, server, "/solve?disks=3")
        report("connect and first move, alone, ms", 1000 * probe())
        before = run.resident_bytes(server.process.pid)
        with audience(server.port, 200, upgrade("/live/main")):
            time.sleep(1)
            report("connect and first move, beside the stalled, ms", 1000 * probe())
            wait_for(lambda: server.metric("hanoi_stream_stalls_dropped_total") == 200)
            report(
                "MB that the stalled cost",
                (run.resident_bytes(server.process.pid, "VmHWM") - before) / 1e6,
                most=120,
            )
        with (
            audience(server.port, 50, upgrade("/solve?disks=64")) as plain,
            audience(server.port, 50, upgrade("/solve?disks=64&encoding=json")) as text,
            ThreadPoolExecutor() as pool,
        ):
            for crowd in (plain, text):
                pool.submit(crowd.bytes_a_second, 3, 0.1)
            report("connect and first move, beside the busy, ms", 1000 * probe())


def starvation(folder):
    print("a class of 50 at 10 moves a second, and its presenter, beside other loads")
    for name, (prepare, load) in classroom.LOADS.items():
        with tempfile.TemporaryDirectory(dir=folder) as served:
            prepare(Path(served))
            rounds = [classroom.lesson(served, load) for _ in range(ROUNDS)]
        moves, answers = zip(*rounds, strict=True)
        print(f"  {name}")
        report("  the latest move, ms", 1000 * max(moves), most=250)
        report("  the slowest control, ms", 1000 * max(answers), most=250)
