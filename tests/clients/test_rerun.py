import subprocess
import sys

import pytest

from hanoi_stream import Puzzle
from tests.support import LAST, ROOT, expected_moves


@pytest.mark.parametrize(
    ("disks", "since", "origin"), [(4, 0, 0), (64, LAST - 9, LAST - 9)]
)
def test_rerun_reads_back_every_move(server, tmp_path, disks, since, origin):
    reader = pytest.importorskip(
        "rerun.chunk", reason="rerun-sdk is not installed"
    ).RrdReader
    url, path = (
        f"{server.url}/solve?disks={disks}&since={since}",
        tmp_path / "tower.rrd",
    )
    subprocess.run(
        [sys.executable, ROOT / "clients/rerun/bridge.py", url, "--save", path],
        check=True,
    )

    shapes, places = set(), {}
    for chunk in reader(path).stream():
        if chunk.entity_path.startswith("/tower/disks/"):
            disk = int(chunk.entity_path.rpartition("/")[2])
            batch = chunk.to_record_batch()
            for row in batch.select(
                [name for name in batch.column_names if name != "log_time"]
            ).to_pylist():
                if "Cylinders3D:radii" in row:
                    shapes.add(disk)
                elif row["step"] > since - origin:
                    x, _, z = row["Transform3D:translation"][0]
                    places[row["step"] + origin] = (
                        disk,
                        "ABC"[round(x / 2.2) + 1],
                        int(z / min(0.3, 3 / disks)),
                    )
    assert shapes == set(range(1, disks + 1))
    moves = expected_moves(Puzzle.tower(disks), since)
    assert places == {
        m["step"]: (m["disk"], m["to"], len(m["before"][m["to"]])) for m in moves
    }
