"""What version 0.2.0 stores of a class still opens.

Everything in `0.2.0/` was made by that release, and is never to be changed.
`files.json` holds what its server then said.
"""

import json
import shutil
from pathlib import Path

from tests.games import games_of
from tests.support import TOKEN

RELEASE = Path(__file__).with_name("0.2.0")


def test_a_class_comes_back_whole(serve, tmp_path):
    shutil.copytree(RELEASE / "files", tmp_path, dirs_exist_ok=True)
    (tmp_path / "sessions").rename(tmp_path / ".sessions")
    then = json.loads((RELEASE / "files.json").read_text(encoding="utf-8"))
    server = serve("--players", 1)

    assert games_of(server)["P02"].items() >= then["games"]["P02"].items()
    for name in ("players", "refusals"):
        now = json.loads(server.get(f"/api/{name}?token={TOKEN}").text)
        assert now.items() >= then[name].items()

    server.control("remove", player="P02")
    removed = {"player": "P01", "key": "the key of a removed player", "token": None}
    again = server.control("create", game=True, disks=2, ticket="2", **removed)
    assert "removed" in again["message"]
