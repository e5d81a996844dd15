"""Several runs as one table or one chart, and `info` of several files."""

import csv
import json
from xml.etree import ElementTree

import pytest
from PIL import Image

from hanoi_stream import BadRequest, Game, IllegalMove, Puzzle, check, export
from tests.support import LAST, SAMPLES, output, refusal, run


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def texts_of(path):
    return [node.text for node in ElementTree.parse(path).findall("{*}text")]


@pytest.fixture
def answers(tmp_path):
    (tmp_path / "=ada.txt").write_text("A->B\nA->C\nB->C\n")
    (tmp_path / "&bo.txt").write_text("A->C\nC->B\nA->B\n")
    return "=ada.txt", "&bo.txt", "--disks", 2


def test_a_table_has_a_row_for_each_move_of_each_source(answers, tmp_path):
    output("export", *answers, "--rate", 4, "-o", "moves.csv", cwd=tmp_path)
    rows = rows_of(tmp_path / "moves.csv")
    assert [row["file"] for row in rows] == ["'=ada.txt"] * 3 + ["&bo.txt"] * 2
    assert [row["remaining"] for row in rows] == list("21032")
    assert rows[3] == {
        **{"file": "&bo.txt", "step": "1", "disk": "1", "from": "A", "to": "C"},
        **{"delay": "0.25", "seconds": "0.25", "remaining": "3", "wasteful": "true"},
        **{"undo": "false", "refused": "0", "hints": "0", "before_A": "2 1"},
        **{
            "before_B": "",
            "before_C": "",
            "after_A": "2",
            "after_B": "",
            "after_C": "1",
        },
    }
    assert (rows[4]["wasteful"], rows[4]["seconds"]) == ("false", "0.5")


def test_a_table_has_a_games_counts_and_is_exact_at_64_disks(server, tmp_path):
    game = Game(Puzzle.tower(3))
    with pytest.raises(IllegalMove):
        game.move("B", "C")
    game.move(*game.hint()[1:]), game.undo()
    url = f"{server.url}/solve?disks=64&token=secret"
    export({"mine": game, "model": check(text="A->B")}, tmp_path / "a.csv")
    export([url], tmp_path / "b.csv", limit=1)
    first, undo, answer = rows_of(tmp_path / "a.csv")
    assert (first["refused"], first["hints"], answer["file"]) == ("1", "1", "model")
    assert (undo["undo"], undo["wasteful"]) == ("true", "true")
    (far,) = rows_of(tmp_path / "b.csv")
    assert far["remaining"] == str(LAST - 1)
    assert "secret" not in far["file"]


def test_a_chart_names_each_line_by_a_number(answers, tmp_path):
    for name in ("chart.svg", "chart.png"):
        output("export", *answers, "--chart", "-o", name, cwd=tmp_path)
    texts = texts_of(tmp_path / "chart.svg")
    assert {"=ada.txt: solved in 3 moves", "&bo.txt: move 3 is illegal"} <= set(texts)
    with Image.open(tmp_path / "chart.png") as picture:
        assert picture.width == 1920


@pytest.mark.parametrize("part", [{"limit": 0}, {"since": LAST - 50_000}, {"limit": 9}])
def test_a_chart_of_any_part_stays_small(tmp_path, part):
    export(Puzzle.tower(64), tmp_path / "chart.svg", chart=True, **part)
    assert (tmp_path / "chart.svg").stat().st_size < 60_000
    assert max(map(len, texts_of(tmp_path / "chart.svg"))) < 80


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (("=ada.txt", "&bo.txt", "-o", "x.html"), "several sources fit only"),
        (("=ada.txt", "--chart", "-o", "x.gif"), "must end in .svg or .png"),
        (("=ada.txt", "--step", 1, "-o", "x.csv"), "has no --step"),
        (("--disks", 21, "-o", "x.csv"), "at most 1,048,575 moves fit"),
        (("=ada.txt", "gone.txt", "-o", "x.csv"), "gone.txt"),
    ],
)
def test_what_cannot_be_made_is_refused(answers, tmp_path, args, why):
    assert why in refusal(run("export", *args, cwd=tmp_path), 2)
    assert not list(tmp_path.glob("x.*"))


def test_a_source_is_never_overwritten(tmp_path):
    path = tmp_path / "moves.csv"
    path.write_text(output("solve", "--disks", 2, "--format", "csv"))
    with pytest.raises(BadRequest, match="is what is being read"):
        export([path], path, force=True)


def test_info_goes_on_past_a_file_that_cannot_be_read():
    files = sorted(SAMPLES.glob("sample-*.hanoi"))[:2]
    done = run("info", files[0], "gone.hanoi", files[1], "--json")
    described = [json.loads(line)["file"] for line in done.stdout.splitlines()]
    assert (described, done.returncode) == (list(map(str, files)), 2)
    assert "gone.hanoi" in done.stderr
