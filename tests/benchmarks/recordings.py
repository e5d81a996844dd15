"""How fast recordings are written, served and sought in."""

from functools import partial
from statistics import median

from tests.benchmarks import contenders as run
from tests.benchmarks.measure import interleaved, report, report_ratio, timed
from tests.benchmarks.peers import DISKS
from tests.benchmarks.streams import race
from tests.support import PROGRAM, Server, output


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
            "ours / the baseline's sending (aim 50)",
            [2**22 / s for s in seconds],
            results["baseline"],
            15,
        )
        report("bytes a move", median(sizes) / 2**22, most=13)
        report("peak MB", max(peaks) / 1e6, most=120)
        results = interleaved(
            few=partial(record, DISKS, 10**6), many=partial(record, DISKS, 10**7)
        )
        few, many = (list(zip(*results[name], strict=True)) for name in results)
        report_ratio("time for 10M moves / for 1M", many[0], few[0], most=11)
        report_ratio("memory for 10M moves / for 1M", many[1], few[1], most=1.25)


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
                    k: partial(run.first_move, server, f"{path}&since={v}")
                    for k, v in near_far.items()
                }
            )
            report(f"{what} at step {far:.2g}, ms", 1000 * median(results["far"]))
            report_ratio("that / at step 0", results["far"], results["near"], most=3)
