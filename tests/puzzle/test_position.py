import pytest

from hanoi_stream import BadRequest, Puzzle


@pytest.mark.parametrize(
    "start",
    [
        "3//2,1",
        " 3 / / 2, 1 ",
        "[[3],[],[2,1]]",
        '{"A": [3], "B": [], "C": [2, 1]}',
        [[3], [], [2, 1]],
        {"A": (3,), "C": (2, 1)},
    ],
)
def test_spellings_of_a_position(start):
    puzzle = Puzzle(start, "b")
    assert puzzle.start == {"A": [3], "B": [], "C": [2, 1]}
    assert puzzle.goal == {"A": [], "B": [3, 2, 1], "C": []}
    assert {puzzle} == {Puzzle("3//2,1", "/3,2,1/")}


@pytest.mark.parametrize(
    ("start", "disks", "cause"),
    [
        ("A", 0, "disks must be 1 to 64, not 0"),
        ("A", 65, "disks must be 1 to 64, not 65"),
        ("A", None, "number of disks is missing"),
        ("D", 3, "is no position"),
        ("1,2//", None, "on a smaller one"),
        ("2,1/1/", None, "exactly once"),
        ("3,1//", None, "exactly once"),
        ("2/1", None, "three pegs"),
        ("//", None, "1 to 64 disks, not 0"),
        ("2,1//", 3, "start has 2 disks, but the puzzle has 3"),
        ("[[true],[],[]]", None, "disk numbers"),
        ('{"D": [1]}', None, "A, B and C"),
        pytest.param("[" * 100_000, None, "is no position", id="deep"),
    ],
)
def test_impossible_puzzles_name_the_cause(start, disks, cause):
    with pytest.raises(BadRequest, match=cause):
        Puzzle(start, "C", disks=disks)
