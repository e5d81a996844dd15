"""Nodes make their streams on a real broker."""

import asyncio
from contextlib import AsyncExitStack, nullcontext

import nats as nats_py
import pytest
from nats.js.errors import APIError

from hanoi_stream.live.storage.bucket import Bucket
from hanoi_stream.live.storage.nats_journal import NatsJournals


async def make_bucket(client):
    await Bucket.open(client, replicas=1)


async def make_games(client):
    await NatsJournals(lambda: nullcontext(client), replicas=1).prepare()


MAKERS = {"KV_hanoi-stream": make_bucket, "hanoi-stream-games": make_games}


@pytest.mark.slow
@pytest.mark.parametrize("stream", MAKERS)
def test_nodes_that_make_a_stream_at_once_all_get_it(nats, stream):
    async def race(url):
        async with AsyncExitStack() as stack:
            clients = [
                await stack.enter_async_context(await nats_py.connect(url))
                for _ in range(8)
            ]
            # The broker refuses a node in only a few rounds of a hundred.
            for _ in range(500):
                await asyncio.gather(*map(MAKERS[stream], clients))
                assert await clients[0].jetstream().delete_stream(stream)

    asyncio.run(race(nats().url))


@pytest.mark.parametrize("stream", MAKERS)
def test_a_foreign_stream_on_the_same_subjects_is_an_error(nats, stream):
    async def make_beside_another(url):
        async with await nats_py.connect(url) as client:
            subjects = ["$KV.hanoi-stream.>", "hanoi-stream.games.>"]
            await client.jetstream().add_stream(name="other", subjects=subjects)
            with pytest.raises(APIError, match="subjects overlap"):
                await MAKERS[stream](client)

    asyncio.run(make_beside_another(nats().url))
