import sys
from dataclasses import replace
from io import BytesIO
from itertools import islice
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageColor, ImageSequence

from hanoi_stream import End, Game, Hello, Puzzle, solve
from hanoi_stream.drawing.shapes import DISK_COLOURS, PAPER, TONES
from hanoi_stream.drawing.timing import plan_frames
from hanoi_stream.exports.pictures import (
    MAX_GIF_MOVES,
    animation,
    ending_picture,
    move_picture,
)
from hanoi_stream.puzzle.calls import Blame, Program, ProgramCall
from hanoi_stream.puzzle.rules import Action, Attempt
from hanoi_stream.stream.progress import no_progress
from tests.support import execute

ILLEGAL = End(
    1,
    "illegal",
    "disk 2 cannot go on the smaller disk 1 on peg C",
    Attempt(None, "A", "C", Action(2, "A", "B")),
)


def solving(disks, since=0, limit=None):
    puzzle = Puzzle.tower(disks)
    moves = list(islice(solve(puzzle, since=since), limit))
    return Hello("id", puzzle, 0, 2**disks - 1, since, moves[0].before), moves


def one_move(disks, step):
    hello, (move,) = solving(disks, step - 1, 1)
    return hello, move


def traced(*arguments, name="hanoi.py", blame=None):
    """The first move of a program that has a call open for each argument."""
    hello, move = one_move(3, 1)
    calls = tuple(ProgramCall("f", (("a", text),), 6, 0) for text in arguments)
    program = Program(name, "python", "", blame)
    return replace(hello, program=program), replace(move, calls=calls)


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{*}}{tag}")


def texts(svg):
    return [element.text for element in elements(svg, "text")]


def boards(svg):
    """The stacks of both boards, read from where the disks' numbers stand."""
    labels = [
        (float(text.get("x")), -float(text.get("y")), text.text)
        for text in elements(svg, "text")
    ]
    pegs = sorted(x for x, _, words in labels if words in ("A", "B", "C"))
    stacks = [
        [int(words) for x, _, words in sorted(labels) if x == peg and words.isdigit()]
        for peg in pegs
    ]
    return [dict(zip("ABC", part, strict=True)) for part in (stacks[:3], stacks[3:])]


def opened(data):
    return Image.open(BytesIO(data))


def where(image, colour):
    """The box around all pixels of exactly this colour, or None."""
    difference = ImageChops.difference(image, Image.new("RGB", image.size, colour))
    red, green, blue = difference.split()
    largest = ImageChops.lighter(red, ImageChops.lighter(green, blue))
    return largest.point(lambda value: 255 * (value == 0)).getbbox()


def gif(hello, moves, rate=None, end=None):
    end = end or End(hello.step + len(moves), "limit")
    return animation(hello, moves, end, rate, no_progress)


def frames(data):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(opened(data))]


def durations(data):
    return [frame.info["duration"] for frame in ImageSequence.Iterator(opened(data))]


@pytest.mark.parametrize(("disks", "step"), [(1, 1), (4, 5), (12, 1365)])
def test_a_move_is_drawn_before_and_after(disks, step):
    hello, move = one_move(disks, step)
    assert boards(move_picture(hello, move, "svg")) == [move.before, move.after]


def test_a_move_has_its_title_and_its_calls():
    svg = move_picture(*one_move(3, 2), "svg")
    assert elements(svg, "title")[0].text == "Move 2 of 7: disk 2 from A to B"
    assert "Before: peg A: 3, 2; peg B: empty" in elements(svg, "desc")[0].text
    assert texts(svg)[-2:] == [
        "move 3 disks from A to C via B",
        "move 2 disks from A to B via C",
    ]


def test_64_disks_are_listed_with_all_their_calls():
    words = texts(move_picture(*one_move(64, 2**64 - 1), "svg"))
    assert words[0].startswith("Move 18,446,744,073,709,551,615 of")
    assert {"64-2", "64-1"} <= set(words)
    assert sum(text.startswith("move ") for text in words) == 64


def test_an_undo_and_the_first_wasteful_move_are_marked():
    with Game(Puzzle.tower(3)) as game:
        game.move("A", "C")
        move = game.undo()
    hello, _ = solving(3)
    for svg in move_picture(replace(hello, total=None), move, "svg"), move._repr_svg_():
        assert texts(svg)[0] == "Move 2: disk 1 from C to A (undo, wasteful)"
        assert texts(svg)[-1] == (
            "Move 2 is the first wasteful one; better was disk 2 from A to B."
        )


def test_an_illegal_attempt_is_crossed_out_beside_a_better_move():
    hello, move = one_move(3, 1)
    svg = ending_picture(hello, move.after, ILLEGAL, "svg")
    assert texts(svg)[0] == "Move 2 is illegal: a disk from A to C"
    assert texts(svg)[-1].startswith("Disk 2 cannot go on the smaller disk 1")
    assert boards(svg) == [move.after, move.after]
    strokes = [line.get("stroke") for line in elements(svg, "polyline")]
    assert strokes.count(TONES["bad"]) == strokes.count(TONES["good"]) + 2


@pytest.mark.parametrize(
    ("end", "title"),
    [
        (End(1, "stopped"), "After 1 move"),
        (End(1, "illegal"), "Move 2 is illegal"),
        (replace(ILLEGAL, attempt=Attempt(None, "B", "B", None)), "from B to B"),
        (replace(ILLEGAL, attempt=Attempt(99, "A", "B", None)), "disk 99 from A to B"),
    ],
)
def test_any_ending_can_be_drawn(end, title):
    hello, move = one_move(3, 1)
    assert texts(ending_picture(hello, move.after, end, "svg"))[0].endswith(title)


def test_a_program_shows_its_own_calls_and_is_blamed_at_the_bad_move_alone():
    hello, move = traced("3", "2", blame=Blame(1, 6, "line 6 is wrong"))
    words = texts(move_picture(hello, move, "svg"))
    assert words[-2:] == ["f(3), line 6", "f(2), line 6"]
    assert "line 6 is wrong" in words
    later = replace(move, step=2)
    assert "line 6 is wrong" not in texts(move_picture(hello, later, "svg"))
    end = replace(ILLEGAL, step=0, calls=move.calls)
    words = texts(ending_picture(hello, move.before, end, "svg"))
    assert {"line 6 is wrong", "f(2), line 6"} <= set(words)


def test_too_many_and_too_long_calls_are_cut_in_the_middle():
    hello, move = traced(*(f"{n}{'W柱' * 38}" for n in range(100)))
    calls = texts(move_picture(hello, move, "svg"))[-16:]
    assert calls[0].startswith("f(0W")
    assert calls[1] == "… 85 more calls …"
    assert calls[-1].startswith("f(99W")
    assert calls[-1].endswith("), line 6")
    assert "…" in calls[-1]

    image = opened(move_picture(hello, move, "png"))
    margin = image.crop((image.width - 24, 0, image.width, image.height))
    assert [colour for _, colour in margin.getcolors()] == [ImageColor.getrgb(PAPER)]


def test_users_text_stays_text():
    hello, move = traced("</svg>", "\x00\x1b\ud800\uffff", "柱", name="<b>&.py")
    assert texts(move_picture(hello, move, "svg"))[-4:] == [
        "Open calls of <b>&.py, outermost first",
        "f(</svg>), line 6",
        r"f(\x00\x1b\ud800\uffff), line 6",
        "f(柱), line 6",
    ]


def test_an_svg_keeps_to_itself_on_its_own_paper():
    svg = move_picture(*one_move(3, 1), "svg")
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        assert not element.tag.endswith("style")
        assert not element.attrib.keys() & {"id", "class", "style"}
    paper = elements(svg, "rect")[0]
    assert paper.get("fill") == PAPER
    for side in "width", "height":
        assert float(paper.get(side)) == float(root.get(side))


def test_a_png_spells_out_what_its_font_lacks():
    pillar, escaped, tower = (
        move_picture(*traced(text), "png") for text in ("柱", r"\u67f1", "塔")
    )
    assert pillar == escaped
    assert pillar != tower


def test_a_png_shows_the_disk_on_both_boards():
    image = opened(move_picture(*one_move(1, 1), "png"))
    assert image.width == 1920
    left, _, right, _ = where(image, DISK_COLOURS[0])
    assert left < image.width / 6
    assert right > image.width * 5 / 6


def test_four_disks_loop_in_a_small_gif():
    data = gif(*solving(4))
    assert len(data) <= 500_000
    assert opened(data).info["loop"] == 0
    first, *between, last = durations(data)
    assert min(first, last) >= 1000 > max(between)


def test_a_disk_flies_over_the_poles_and_leaves_no_trail():
    hello, moves = solving(1)
    shown = frames(gif(hello, moves))
    boxes = [where(frame, DISK_COLOURS[0]) for frame in shown]
    lefts = [left for left, _, _, _ in boxes]
    assert lefts == sorted(lefts)
    assert len(set(lefts)) > 5
    assert min(bottom for _, _, _, bottom in boxes) < boxes[0][1]
    at_the_goal = replace(hello, step=1, pegs=moves[0].after)
    assert shown[-1] == frames(gif(at_the_goal, []))[-1]


def test_a_gif_ends_with_the_illegal_attempt():
    *earlier, last = frames(gif(*solving(3, limit=1), rate=50, end=ILLEGAL))
    assert where(last, TONES["bad"])
    assert not any(where(frame, TONES["bad"]) for frame in earlier)


def test_a_gif_notes_waste_from_that_move_on():
    hello, moves = solving(2)
    moves[1] = replace(moves[1], wasteful=True)
    noted = [bool(where(f, TONES["warn"])) for f in frames(gif(hello, moves, 50))]
    assert noted == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("rate", "delays", "milliseconds"),
    [
        (2, [9, 9, 9], 1500),
        (None, [0.2, 0.3, 60], 3500),
        (None, [0.001, 0.001, 0.001], 2400),
        (0, [9, 9, 9], 0),
    ],
)
def test_a_gif_takes_its_time_from_the_rate_or_the_moves(rate, delays, milliseconds):
    hello, moves = solving(2)
    moves = [replace(m, delay=d) for m, d in zip(moves, delays, strict=True)]
    rests = sum(durations(gif(hello, [])))
    assert sum(durations(gif(hello, moves, rate))) - rests == milliseconds


@pytest.mark.parametrize("rate", [1, 7, 30, 75, 1000])
def test_frames_are_never_too_short_or_too_many_and_keep_the_time(rate):
    ticks = [frame.ticks for frame in plan_frames([1 / rate] * MAX_GIF_MOVES)]
    rests = sum(frame.ticks for frame in plan_frames([]))
    assert min(ticks) >= 2
    assert len(ticks) <= 6001
    assert sum(ticks) - rests == pytest.approx(100 * MAX_GIF_MOVES / rate, abs=1)


def test_a_very_slow_gif_waits_as_long_as_the_format_can():
    assert max(durations(gif(*solving(1), rate=1e-9))) == 655_350


def test_a_gif_reports_its_progress():
    hello, moves = solving(2)
    reports = []
    animation(hello, moves, End(3, "solved"), 50, lambda *told: reports.append(told))
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == ((0, 3), (3, 3))


def test_puzzles_moves_and_games_draw_themselves():
    puzzle = Puzzle("3//2,1", "B")
    assert boards(puzzle._repr_svg_()) == [puzzle.start, puzzle.goal]
    with Game(puzzle) as game:
        move = game.move("A", "B")
        assert boards(move._repr_svg_()) == [move.before, move.after]
        assert boards(game._repr_svg_()) == [game.pegs, puzzle.goal]
        assert texts(game._repr_svg_())[0] == "Step 1: 3 moves to go"


def test_solving_loads_no_drawing_and_svg_loads_no_pillow():
    script = """if True:
        import sys, hanoi_stream
        move = next(hanoi_stream.solve(hanoi_stream.Puzzle.tower(3)))
        print("hanoi_stream.drawing" in sys.modules)
        move._repr_svg_()
        print("PIL" in sys.modules)
    """
    assert execute(sys.executable, "-c", script).stdout.split() == ["False", "False"]
