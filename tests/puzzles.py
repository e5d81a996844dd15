"""Made-up puzzles and moves, and the answers that the tests compare with."""

import random
from collections import deque
from itertools import permutations

from hypothesis import strategies as st

from hanoi_stream import Puzzle, solve
from hanoi_stream.puzzle.judge import Judge
from hanoi_stream.puzzle.rules import broken_rule
from hanoi_stream.puzzle.spans import Columns, PlayedSpan


def expected_moves(puzzle, since=0, limit=None, delay=0.0):
    """Move events as the protocol spells them."""
    moves = solve(puzzle, since=since)
    return [
        {
            "type": "move",
            "step": m.step,
            "disk": m.disk,
            "from": m.source,
            "to": m.target,
        }
        | {"delay": delay, "before": m.before, "after": m.after}
        for _, m in zip(
            range(limit if limit is not None else 2**62), moves, strict=False
        )
    ]


def random_moves(disks, count, seed=1):
    """Legal moves that lead nowhere, as a move list."""
    dice, lines = random.Random(seed), []
    pegs = {"A": [99, *range(disks, 0, -1)], "B": [99], "C": [99]}
    for _ in range(count):
        source, target = sorted(dice.sample("ABC", 2), key=lambda peg: pegs[peg][-1])
        if pegs[source][-1] == 99:
            source = min(pegs, key=lambda peg: pegs[peg][-1])
        pegs[target].append(pegs[source].pop())
        lines.append(f"{source}->{target}\n")
    return "".join(lines)


def wandering(start, step, choices, delay=0.25):
    """A span of legal moves, each chosen by a number."""
    judge, actions = Judge(start), []
    for choice in choices:
        routes = permutations("ABC", 2)
        legal = [route for route in routes if not broken_rule(judge.pegs, None, *route)]
        route = legal[choice % len(legal)]
        actions.append((judge.play(None, *route), *route))
    return PlayedSpan(step, len(actions), delay, start, Columns.of(actions))


def pegs_of(places):
    """From the peg of each disk, smallest first."""
    return {
        peg: [disk for disk in range(len(places), 0, -1) if places[disk - 1] == peg]
        for peg in "ABC"
    }


def distances_to(goal):
    """Breadth-first search over positions written as for `pegs_of`."""
    distances, queue = {goal: 0}, deque([goal])
    while queue:
        places = queue.popleft()
        for index, peg in enumerate(places):
            for target in (
                set("ABC") - set(places[: index + 1])
                if peg not in places[:index]
                else ()
            ):
                neighbour = places[:index] + target + places[index + 1 :]
                if neighbour not in distances:
                    distances[neighbour] = distances[places] + 1
                    queue.append(neighbour)
    return distances


@st.composite
def puzzles(draw, most=64):
    disks = draw(st.integers(1, most))
    places = st.text("ABC", min_size=disks, max_size=disks) | st.sampled_from(
        "ABC"
    ).map(lambda peg: peg * disks)
    return Puzzle(pegs_of(draw(places)), pegs_of(draw(places)))
