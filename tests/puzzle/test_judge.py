from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_stream import Puzzle
from hanoi_stream.errors import IllegalMove
from hanoi_stream.puzzle.judge import Judge
from tests.puzzles import distances_to, pegs_of

positions = st.integers(1, 5).flatmap(
    lambda n: st.tuples(*[st.text("ABC", min_size=n, max_size=n)] * 2)
)


def judge(puzzle, moves):
    judge = Judge(puzzle.start, goal=puzzle.goal)
    for move in moves:
        judge.play(*move)
    return judge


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
    waste = found.first_wasteful
    assert (found.step, found.pegs) == (count, pegs_of(path[-1]))
    assert found.remaining == distance[path[-1]]
    step = next(
        (n for n in range(1, count + 1) if distance[path[n]] >= distance[path[n - 1]]),
        None,
    )
    assert (waste and waste.step) == step
    if step and (before := path[step - 1]) != goal:
        assert distance[dict(legal_moves(before))[waste.better]] == distance[before] - 1
    elif step:
        assert waste.better is None


def test_either_of_two_shortest_ways_is_no_waste():
    puzzle = Puzzle("2/1/", "1/2/")
    for way in (["BC", "AB", "CA"], ["AC", "BA", "CB"]):
        found = judge(puzzle, [(None, *move) for move in way])
        assert (found.step, found.first_wasteful, found.remaining) == (3, None, 0)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ((None, "A", "A"), "a disk cannot move from peg A to the same peg"),
        ((None, "B", "A"), "peg B is empty"),
        ((3, "A", "B"), "disk 3 is not on top of peg A; disk 2 is"),
        ((1, "A", "B"), "disk 1 is not on peg A"),
        ((2, "A", "C"), "disk 2 cannot go on the smaller disk 1 on peg C"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(move, rule):
    found = judge(Puzzle.tower(3), [(1, "A", "C")])
    with pytest.raises(IllegalMove, match=f"^{rule}$"):
        found.play(*move)
    assert found.play(None, "A", "B") == 2
    assert (found.step, found.remaining, found.first_wasteful) == (2, 5, None)
