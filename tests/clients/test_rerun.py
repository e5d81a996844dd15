"""What is particular to the Rerun bridge."""

import sys

import pytest

from hanoi_stream import Puzzle
from tests.clients.programs import read_rrd
from tests.puzzles import expected_moves
from tests.support import LAST, ROOT, execute, refusal

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("disks", "since", "origin"), [(4, 0, 0), (64, LAST - 9, LAST - 9)]
)
def test_rerun_reads_back_every_move(bridge, server, disks, since, origin):
    run = bridge(f"{server.url}/solve?disks={disks}&since={since}")
    assert run.outcome()[0] == 0

    shapes = set()
    places = {}
    for row in read_rrd(run.folder / "tower.rrd", "/tower/disks/"):
        disk = int(row["entity"].rpartition("/")[2])
        if "Cylinders3D:radii" in row:
            shapes.add(disk)
        elif row["step"] + origin > since:
            x, _, z = row["Transform3D:translation"][0]
            peg = "ABC"[round(x / 2.2) + 1]
            level = int(z / min(0.3, 3 / disks))
            places[row["step"] + origin] = disk, peg, level

    assert shapes == set(range(1, disks + 1))
    assert places == {
        move["step"]: (move["disk"], move["to"], len(move["before"][move["to"]]))
        for move in expected_moves(Puzzle.tower(disks), since)
    }


@pytest.mark.usefixtures("bridge")
def test_a_file_that_cannot_be_written_is_one_line(server, tmp_path):
    program = sys.executable, ROOT / "clients/rerun/bridge.py"
    done = execute(*program, f"{server.url}/solve?disks=1", "--save", tmp_path)
    assert str(tmp_path) in refusal(done, 1)
