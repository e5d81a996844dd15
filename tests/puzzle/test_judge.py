from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_stream import Puzzle
from hanoi_stream.puzzle.judge import judge
from tests.support import distances_to, pegs_of

positions = st.integers(1, 5).flatmap(
    lambda n: st.tuples(*[st.text("ABC", min_size=n, max_size=n)] * 2)
)


def legal_moves(places):
    """Each with the position that it leads to."""
    for source, target in permutations("ABC", 2):
        if (disk := places.find(source)) >= 0 and target not in places[:disk]:
            yield (
                (disk + 1, source, target),
                places[:disk] + target + places[disk + 1 :],
            )


@settings(max_examples=400)
@given(positions, st.randoms(use_true_random=False), st.integers(0, 40), st.booleans())
def test_waste_and_what_remains_agree_with_breadth_first_search(
    ends, random, count, names_disks
):
    (start, goal), distance = ends, distances_to(ends[1])
    path, moves = [start], []
    for _ in range(count):
        options = list(legal_moves(path[-1]))
        gaining = [
            option for option in options if distance[option[1]] < distance[path[-1]]
        ]
        move, after = random.choice(
            gaining if gaining and random.random() < 0.9 else options
        )
        moves.append(move if names_disks else (None, *move[1:]))
        path.append(after)
    found = judge(Puzzle(pegs_of(start), pegs_of(goal)), moves)
    assert (found.legal, found.foul, found.pegs) == (count, None, pegs_of(path[-1]))
    assert (found.optimal, found.remaining) == (distance[start], distance[path[-1]])
    step = next(
        (n for n in range(1, count + 1) if distance[path[n]] >= distance[path[n - 1]]),
        None,
    )
    assert (found.waste and found.waste.step) == step
    if step and (before := path[step - 1]) != goal:
        assert (
            distance[dict(legal_moves(before))[found.waste.better]]
            == distance[before] - 1
        )
    elif step:
        assert found.waste.better is None


def test_either_of_two_shortest_ways_is_no_waste():
    puzzle = Puzzle("2/1/", "1/2/")
    for way in (["BC", "AB", "CA"], ["AC", "BA", "CB"]):
        found = judge(puzzle, [(None, *move) for move in way])
        assert (found.legal, found.waste, found.remaining) == (3, None, 0)


def test_each_rule_is_named():
    def foul(*move):
        found = judge(Puzzle.tower(3), [(1, "A", "C"), move, (1, "C", "B")])
        assert found.legal == 1
        return found.foul

    assert foul(None, "A", "A").endswith("to the same peg")
    assert foul(None, "B", "A") == "a disk from B to A, but peg B is empty"
    assert (
        foul(3, "A", "B")
        == "disk 3 from A to B, but disk 3 is not on top of peg A; disk 2 is"
    )
    assert foul(1, "A", "B").endswith("disk 1 is not on peg A")
    assert foul(2, "A", "C").endswith("cannot go on the smaller disk 1 on peg C")
