"""What commit dc3ed16 stored still opens, and what was written for it still runs.

Everything in `dc3ed16/` was made by that release, and is never to be changed.
`files.json` and `jetstream.json` hold what its server then said of each stream.
"""

import asyncio
import base64
import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.games import games_of
from tests.support import execute, moves_in, next_event, replayed

RELEASE = Path(__file__).with_name("dc3ed16")


def saved(name):
    return json.loads((RELEASE / name).read_text(encoding="utf-8"))


def assert_holds(now, then):
    """Later releases may add keys."""
    assert {key: now.get(key) for key in then} == then


async def fill_broker(url):
    import nats

    async with await nats.connect(url) as client:
        for stream in saved("jetstream-streams.json"):
            create = f"$JS.API.STREAM.CREATE.{stream['config']['name']}"
            await client.request(create, json.dumps(stream["config"]).encode(), 30)
            for message in stream["messages"]:
                data = base64.b64decode(message["base64"])
                await client.jetstream().publish(message["subject"], data, timeout=30)


@pytest.fixture(params=["files", "jetstream"])
def restored(request, serve, nats, tmp_path):
    """A server on what the release stored, and what the release's own server said."""
    if request.param == "files":
        shutil.copytree(RELEASE / "files", tmp_path, dirs_exist_ok=True)
        (tmp_path / "sessions").rename(tmp_path / ".sessions")
        return serve(), saved("files.json")
    broker = nats()
    asyncio.run(fill_broker(broker.url))
    return serve("--nats", broker.url), saved("jetstream.json")


@pytest.mark.posix
def test_games_and_a_focus_come_back_whole(restored, hand):
    server, then = restored
    games = games_of(server)
    assert games.keys() == then["games"].keys()
    for name, game in then["games"].items():
        assert_holds(games[name], game)
        limit = game["step"] + bool(game["ended"])
        events = server.events(f"/live/{name}?since=0&limit={limit}")
        for new, old in zip(events, then["events"][name], strict=True):
            assert_holds(new, old)

    assert_holds(server.sessions()["focus"], then["focus"])
    moves = moves_in(server.events("/live/focus?since=0&limit=9"))
    assert moves == moves_in(then["events"]["focus"])
    with server.connect("/live/focus") as viewer:
        assert next_event(viewer, "clock")["focus"] == 4

    # The old key still plays, and an undo still knows the move before.
    assert hand(server, "open").ask("undo")["pegs"]["A"] == [3, 2, 1]
    assert hand(server, "strict").move("AC")["code"] == "conflict"


def test_a_traced_recording_keeps_its_source_calls_and_blame():
    lines = (RELEASE / "traced.jsonl").read_text().splitlines()
    for new, old in zip(replayed(RELEASE / "traced.hanoi"), lines, strict=True):
        assert_holds(new, json.loads(old))


def test_a_program_prints_what_it_printed_then(tmp_path):
    done = execute(sys.executable, "-X", "utf8", RELEASE / "program.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout == (RELEASE / "program.txt").read_text(encoding="utf-8")
