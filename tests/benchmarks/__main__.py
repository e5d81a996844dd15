"""`make bench`, or `make bench CASES="single fanout"`.

Load goes to loopback only, and every run is bounded in time. Speeds drift between runs,
so contenders take turns and only ratios within a round count.
"""

import compileall
import os
import platform
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks import classroom
from tests.benchmarks import contenders as run
from tests.benchmarks.formats import formats
from tests.benchmarks.games import games
from tests.benchmarks.load import audience, upgrade
from tests.benchmarks.measure import (
    ROUNDS,
    interleaved,
    missed,
    report,
    report_ratio,
    timed,
)
from tests.benchmarks.peers import DISKS
from tests.benchmarks.tracing import tracing
from tests.support import PROGRAM, ROOT, Server, next_event, output, wait_for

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
ROUTES = {
    "arrows": r"(\w)>>(\w)",
    "text": r"(\w) -> (\w)",
    "csv": r",([ABC]),([ABC]),",
    "jsonl": r'"from": ?"(\w)", ?"to": ?"(\w)"',
}


def race(count, folder, ours, floors):
    rivals = {
        "baseline": partial(run.baseline, count),
        "Node ws": run.NODE and partial(run.node_ws, count, folder),
        "nats-server": run.NATS and partial(run.nats_server, count),
        "limit": partial(run.limit, count),
    }
    for name in floors:
        if not rivals[name]:
            print(f"  {name} is not installed, and is left out")
    results = interleaved(
        ours=ours, **{name: rivals[name] for name in floors if rivals[name]}
    )
    for name, rates in results.items():
        report(f"{name}, thousand messages a second", median(rates) / 1000)
    for name in list(results)[1:]:
        report_ratio(f"ours / {name}", results["ours"], results[name], floors[name])


def single(folder):
    print("1 subscriber, unpaced")
    ours = partial(run.ours_unpaced, folder, f"/solve?disks={DISKS}")
    race(
        1,
        folder,
        ours,
        {"baseline": 25, "Node ws": 1, "nats-server": None, "limit": None},
    )


def positions(folder):
    print("1 subscriber, unpaced, between two scattered positions")
    stacks = [
        ",".join(map(str, range(top, 0, -3))) for top in (DISKS, DISKS - 1, DISKS - 2)
    ]
    path = f"/solve?start={'/'.join(stacks)}&goal={'/'.join(stacks[1:] + stacks[:1])}"
    with Server(folder=folder) as server:
        race(
            1,
            folder,
            partial(run.throughput, server.port, 1, run.FRAME, path),
            {"baseline": 25},
        )


def fanout(folder):
    for count in (100, 1000):
        print(
            f"{count:,} subscribers of a live session at 1,000,000 moves a second, "
            f"from since=0"
        )
        floors = {"baseline": 150, "Node ws": 5, "nats-server": 3, "limit": 0.4}
        race(count, folder, partial(run.ours_live, count, folder), floors)


def p99(steps):
    return quantiles([late for step in steps for late in step], n=100)[98]


def lateness(folder):
    for count, most in ((1000, 2), (5000, 2)):
        print(f"{count:,} subscribers at 10 moves a second")
        results = interleaved(
            ours=partial(run.ours_paced, count, folder),
            limit=partial(run.limit_paced, count),
        )
        ours, sizes = zip(*results["ours"], strict=True)
        report("ours, p99 lateness in ms", 1000 * median(map(p99, ours)))
        report("limit, p99 lateness in ms", 1000 * median(map(p99, results["limit"])))
        report_ratio(
            "ours / limit", map(p99, ours), map(p99, results["limit"]), most=most
        )
        growth = [
            median(map(median, late[-20:])) / median(map(median, late[:20]))
            for late in ours
        ]
        report("lateness in the last 2 s / in the first 2 s", median(growth), most=1.5)
        report("kB for each subscriber", median(sizes) / 1000, most=30)


def recorder(folder):
    print("record, over a socket, start-up included")
    with Server(folder=folder) as server:

        def record(disks, moves):
            url, path = (
                f"{server.url}/solve?disks={disks}&limit={moves}",
                folder / "new.hanoi",
            )
            return *timed(
                *PROGRAM, "record", url, "-o", path, "--force"
            ), path.stat().st_size

        results = interleaved(
            ours=partial(record, 22, 2**22), baseline=partial(run.baseline, 1)
        )
        seconds, peaks, sizes = zip(*results["ours"], strict=True)
        report("22 disks, thousand moves a second", 2**22 / median(seconds) / 1000)
        report_ratio(
            "ours / the baseline's sending",
            [2**22 / s for s in seconds],
            results["baseline"],
            12,
        )
        report("bytes a move", median(sizes) / 2**22, most=13)
        report("peak MB", max(peaks) / 1e6, most=120)
        results = interleaved(
            few=partial(record, DISKS, 10**6), many=partial(record, DISKS, 10**7)
        )
        few, many = (list(zip(*results[name], strict=True)) for name in results)
        report_ratio("time for 10M moves / for 1M", many[0], few[0], most=11)
        report_ratio("memory for 10M moves / for 1M", many[1], few[1], most=1.25)


def first_move(server, path):
    def once():
        began = time.perf_counter()
        with server.connect(f"{path}&limit=1") as client:
            next_event(client, "move")
            return time.perf_counter() - began

    return median(once() for _ in range(21))


def recording(folder):
    print("a recording of 16M moves, served to 1 subscriber, unpaced")
    output("record", "--disks", DISKS, "-o", folder / "long.hanoi")
    race(
        1,
        folder,
        partial(run.ours_unpaced, folder, "/recordings/long?rate=0"),
        {"baseline": 20},
    )
    print("the first move after since, connecting included")
    with Server(folder=folder) as server:
        for what, path, far in (
            ("solve", "/solve?disks=64", 10**18),
            ("recording", "/recordings/long?rate=0", 2**23 + 77),
        ):
            near_far = {"near": 0, "far": far}
            results = interleaved(
                **{
                    k: partial(first_move, server, f"{path}&since={v}")
                    for k, v in near_far.items()
                }
            )
            report(f"{what} at step {far:.2g}, ms", 1000 * median(results["far"]))
            report_ratio("that / at step 0", results["far"], results["near"], most=3)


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
        report_ratio("times as fast as a loop with one regex", plain, ours, 1)
        report("MB", max(peak for _, peak in results["ours"]) / 1e6, most=100)
    print("check of 17M moves as arrows")
    seconds, peak = timed(*PROGRAM, "check", written(24, "arrows"))
    report("seconds", seconds)
    report("MB", peak / 1e6, most=100)


def fairness(folder):
    print(
        "beside 200 stalled subscribers of a fast session, "
        "then 50 unpaced and 50 JSON ones"
    )
    with Server(
        "--disks", 64, "--rate", 10**6, "--stall-timeout", 4, folder=folder
    ) as server:
        probe = partial(first_move, server, "/solve?disks=3")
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


def broker(folder):
    print("bytes a second between one node and its broker")
    if not run.NATS:
        print("  nats-server is not installed, and is left out")
        return
    loads = [(1, 10), (1000, 10), (1, 100_000), (1000, 100_000)]
    results = interleaved(
        **{
            f"{n:,} subscribers, {rate:,} moves a second": partial(
                run.broker_traffic, n, rate, folder
            )
            for n, rate in loads
        }
    )
    for load, traffic in results.items():
        report(load, median(traffic))
    report(
        "the most / with 1 subscriber at 10",
        max(map(median, results.values())) / median(next(iter(results.values()))),
        most=1.2,
    )


CASES = {
    case.__name__: case
    for case in (
        single,
        positions,
        formats,
        fanout,
        lateness,
        recorder,
        recording,
        printing,
        checking,
        fairness,
        starvation,
        broker,
        games,
        tracing,
    )
}

if unknown := set(sys.argv[1:]) - set(CASES):
    sys.exit(f"no case {', '.join(unknown)}; choose from {', '.join(CASES)}")
# Start-up is timed, and an installed package does not compile itself each time.
compileall.compile_dir(ROOT / "hanoi_stream", quiet=1)
resource.setrlimit(
    resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2
)
print(
    f"Python {platform.python_version()}, {os.cpu_count()} cores, "
    f"medians of {ROUNDS} interleaved rounds"
)
for name in sys.argv[1:] or CASES:
    with tempfile.TemporaryDirectory() as scratch:
        CASES[name](Path(scratch))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
