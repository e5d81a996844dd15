"""What a consumer gets, while it looks at the pegs before and after every move."""

import shutil
import time
from functools import partial
from itertools import islice
from statistics import median

import msgpack
from websockets.sync.client import connect

from hanoi_stream import Game, Puzzle, read, solve
from tests.benchmarks import contenders as run
from tests.benchmarks.measure import interleaved, report, report_ratio
from tests.benchmarks.peers import DISKS
from tests.support import ROOT, Server, execute

FEW, MANY = 300_000, 2_000_000


def rate_of(positions, count):
    """Moves a second, of an iterator of `before` and `after` that is not begun."""
    began, disks = time.perf_counter(), 0
    for before, after in positions:
        disks += len(before["A"]) + len(before["B"]) + len(before["C"])
        disks += len(after["A"]) + len(after["B"]) + len(after["C"])
    assert disks == 2 * DISKS * count
    return count / (time.perf_counter() - began)


def rate_of_moves(make_moves, count):
    """The same of Moves. A generator in between would be timed too."""
    began, disks = time.perf_counter(), 0
    for move in islice(make_moves(), count):
        before, after = move.before, move.after
        disks += len(before["A"]) + len(before["B"]) + len(before["C"])
        disks += len(after["A"]) + len(after["B"]) + len(after["C"])
    assert disks == 2 * DISKS * count
    return count / (time.perf_counter() - began)


def textbook(count):
    """A recursive generator that copies the pegs before and after each move."""
    pegs = {"A": list(range(DISKS, 0, -1)), "B": [], "C": []}

    def hanoi(disks, source, target, via):
        if disks:
            yield from hanoi(disks - 1, source, via, target)
            before = {peg: list(stack) for peg, stack in pegs.items()}
            pegs[target].append(pegs[source].pop())
            yield before, {peg: list(stack) for peg, stack in pegs.items()}
            yield from hanoi(disks - 1, via, target, source)

    return rate_of(islice(hanoi(DISKS, "A", "C", "B"), count), count)


def ten_lines(url, count):
    """The loop that docs/visualizers.md shows."""

    def positions():
        with connect(f"{url}&limit={count}", proxy=None, ping_interval=None) as socket:
            for event in map(msgpack.unpackb, socket):
                if event["type"] == "move":
                    yield event["before"], event["after"]

    return rate_of(positions(), count)


def played(routes):
    game = Game(Puzzle.tower(DISKS))
    return (game.move(source, target) for source, target in routes)


def program(command, url, count):
    """Moves a second of a program that prints its moves, disks seen and seconds."""
    done = execute(*command, f"{url}&limit={count}")
    moves, disks, seconds = map(float, done.stdout.split())
    assert (moves, disks) == (count, 2 * DISKS * count), done.stderr
    return count / seconds


def csharp_consumer(folder):
    for source in (ROOT / "clients/csharp", run.HERE / "Consumer"):
        ignore = shutil.ignore_patterns("bin", "obj")
        shutil.copytree(source, folder / source.name, ignore=ignore)
    options = "-c", "Release", "-o", "out", "--disable-build-servers"
    done = execute("dotnet", "build", "Consumer", *options, cwd=folder)
    assert done.returncode == 0, done.stdout
    return "dotnet", folder / "out/Consumer.dll"


def compare(what, ours, rival, theirs, floor, aim):
    results = interleaved(ours=ours, theirs=theirs)
    report(f"{what}, thousand moves a second", median(results["ours"]) / 1000)
    report(f"{rival}, the same", median(results["theirs"]) / 1000)
    report_ratio(f"{what} / that (aim {aim})", *results.values(), floor)


def consumers(folder):
    print(f"consumers of a solve of {DISKS} disks")
    puzzle = Puzzle.tower(DISKS)
    generator = "a recursive generator", partial(textbook, FEW)
    solving = partial(rate_of_moves, partial(solve, puzzle), 2 * FEW)
    compare("solve()", solving, *generator, floor=1.3, aim=2.5)
    routes = [(move.source, move.target) for move in islice(solve(puzzle), FEW // 3)]
    playing = partial(rate_of_moves, partial(played, routes), len(routes))
    compare("Game.move", playing, *generator, floor=0.2, aim=0.5)

    with Server(folder=folder) as server:
        url = f"{server.url}/solve?disks={DISKS}"
        reading = partial(rate_of_moves, partial(read, url), 3 * FEW)
        loop = "the guide's loop", partial(ten_lines, url, FEW // 3)
        compare("read(url)", reading, *loop, floor=4, aim=8)
        if not run.NODE:
            print("  Node is not installed, so JavaScript and C# are left out")
            return
        node = run.NODE, run.HERE / "consumer.mjs"
        loop = "a loop on ws", partial(program, [*node, "plain"], url, FEW)
        events = partial(program, [*node, "ours"], url, MANY)
        compare("events()", events, *loop, floor=2, aim=5)
        if not shutil.which("dotnet"):
            print("  dotnet is not installed, and is left out")
            return
        csharp = partial(program, csharp_consumer(folder), url, MANY)
        compare("the C# client", csharp, *loop, floor=2, aim=5)
