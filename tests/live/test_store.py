"""Both stores keep the same contract."""

import asyncio

import pytest

from hanoi_stream import Puzzle
from hanoi_stream.live.sessions.timeline import MAX_SEGMENTS, Timeline
from hanoi_stream.live.storage.file_store import open_file_store
from hanoi_stream.live.storage.nats_store import open_nats_store
from hanoi_stream.stream.log import SolveLog
from hanoi_stream.stream.subscription import Subscription

pytestmark = pytest.mark.anyio

TIMELINE = Timeline.new(
    SolveLog(Puzzle.tower(64)).hello, Subscription(2**63), 2.0, True, 1798000000.0
)


@pytest.fixture(params=["file", "nats"])
def open_store(request, tmp_path, nats):
    if request.param == "file":
        return lambda: open_file_store(tmp_path)
    url = nats().url
    return lambda: open_nats_store([url])


async def test_a_write_needs_the_present_revision(open_store):
    async with open_store() as store:
        assert await store.get("a") is None
        assert await store.put("a", TIMELINE, 1) is None
        first = await store.put("a", TIMELINE, None)
        assert await store.put("a", TIMELINE, None) is None
        second = await store.put("a", TIMELINE.resumed(1798000001.0), first.revision)
        assert second.revision > first.revision
        assert await store.put("a", TIMELINE, first.revision) is None
        assert (await store.get("a"), await store.entries(), store.problem) == (
            second,
            {"a": second},
            None,
        )


async def test_of_racing_writes_exactly_one_wins(open_store):
    async with open_store() as store:
        first = await store.put("a", TIMELINE, None)
        writes = [
            store.put("a", TIMELINE.at_rate(1798000001.0, rate), first.revision)
            for rate in range(3, 23)
        ]
        (winner,) = filter(None, await asyncio.gather(*writes))
        assert await store.get("a") == winner


async def test_a_deleted_name_is_free_again(open_store):
    async with open_store() as store:
        first = await store.put("a", TIMELINE, None)
        await store.delete("a")
        await store.delete("absent")
        assert await store.entries() == {}
        assert await store.put("a", TIMELINE, first.revision) is None
        assert (await store.put("a", TIMELINE, None)).revision > first.revision


async def test_any_name_and_the_longest_timeline_outlast_the_server(open_store):
    longest = TIMELINE.resumed(1798000000.0)
    for number in range(1, MAX_SEGMENTS + 9):
        longest = longest.at_rate(1798000000.0 + number, 2 + number / 7)
    timelines = {"main": longest, "Klasse 7.b ü": TIMELINE, "汉诺塔.": TIMELINE}
    async with open_store() as store:
        for name, timeline in timelines.items():
            await store.put(name, timeline, None)
    async with open_store() as store:
        assert {
            name: entry.stored for name, entry in (await store.entries()).items()
        } == timelines


async def test_a_node_asks_its_broker_only_for_what_has_changed(nats):
    url = nats().url
    async with open_nats_store([url]) as writer, open_nats_store([url]) as reader:
        for number in range(30):
            entry = await writer.put(f"s{number}", TIMELINE, None)
        await reader.entries()
        for _ in range(3):
            entry = await writer.put("s29", TIMELINE, entry.revision)
        before = reader._client.stats["out_msgs"]
        found = await asyncio.gather(*(reader.get("s29") for _ in range(100)))
        assert found == [entry] * 100
        assert reader._client.stats["out_msgs"] - before <= 3
