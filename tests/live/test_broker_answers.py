"""What nodes store in a real broker, with newer brokers' answers played in."""

import asyncio
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from nats.aio.client import Client
from nats.js.errors import APIError, KeyNotFoundError

from hanoi_stream import Puzzle
from hanoi_stream.errors import Unavailable
from hanoi_stream.live.games import journal
from hanoi_stream.live.games.journal import GameSetup
from hanoi_stream.live.games.live_game import LiveGame
from hanoi_stream.live.storage import nats_messages
from hanoi_stream.live.storage.broker import Broker
from hanoi_stream.live.storage.nats_store import open_nats_store
from hanoi_stream.wire.plays import Play

pytestmark = pytest.mark.anyio

SETUP = GameSetup("a1", 0.0, Puzzle.tower(3), "0")
RIVAL = GameSetup("b2", 0.0, Puzzle.tower(3), "0")
MOVES, KEY = "hanoi-stream.games.a1", "$KV.hanoi-stream.team"
IN_FLIGHT = {"code": 400, "err_code": 10164, "description": "wrong last sequence"}
BEHIND = {"code": 400, "err_code": 10071, "description": "wrong last sequence: 0"}


@pytest.fixture
async def stores(nats):
    url = nats().url
    async with open_nats_store([url]) as one, open_nats_store([url]) as two:
        await one.journals.create("team", SETUP)
        yield one, two


def refuse(store, subject, error, times, then=None):
    """Answer the store's next writes with an error, and `then` let a rival's land."""
    client, refused = store._client, []

    async def request(to, *args, **options):
        if to != subject or len(refused) == times:
            return await Client.request(client, to, *args, **options)
        refused.append(to)
        if then and len(refused) == times:
            await then()
        await asyncio.sleep(0)
        return SimpleNamespace(data=json.dumps({"error": error}).encode())

    client.request = request


def game_on(store, setup=SETUP):
    return LiveGame("team", setup, store.journals.open("team", setup), lambda: 1.0)


async def counts_in(store):
    with store.journals.jetstream() as jetstream:
        return await nats_messages.count_messages(jetstream, "hanoi-stream-games", ">")


def first_move(target):
    return [Play("move", step=1, source="A", target=target)]


@pytest.mark.parametrize("error", [IN_FLIGHT, BEHIND])
async def test_a_move_that_loses_to_one_in_flight_is_a_conflict(stores, error):
    loser, winner = map(game_on, stores)
    refuse(stores[0], MOVES, error, 3, then=lambda: winner.play(first_move("B")))
    (outcome,) = await loser.play(first_move("C"))
    assert (outcome.refusal.code, outcome.state.pegs["B"]) == ("conflict", [1])


async def test_a_create_that_loses_to_one_in_flight_finds_the_winner(stores):
    loser, winner = stores
    refuse(loser, KEY, IN_FLIGHT, 3, then=lambda: winner.put("team", RIVAL, None))
    assert await loser.put("team", SETUP, None) is None
    assert (await loser.get("team")).stored == RIVAL


async def test_a_write_wins_if_the_one_in_flight_never_lands(stores):
    refuse(stores[0], KEY, IN_FLIGHT, 3)
    assert (await stores[0].put("team", SETUP, None)).stored == SETUP


async def test_a_write_does_not_wait_for_ever(stores, monkeypatch):
    monkeypatch.setattr(nats_messages, "TIMEOUT", 0.1)
    refuse(stores[0], MOVES, IN_FLIGHT, -1)
    with pytest.raises(Unavailable):
        await game_on(stores[0]).play(first_move("C"))


async def test_a_newer_broker_purges_only_the_deleted_game(stores, monkeypatch):
    monkeypatch.setattr(nats_messages, "is_old", lambda client: False)
    for setup in SETUP, RIVAL:
        await game_on(stores[0], setup).play(first_move("B"))
    await stores[0].journals.release(RIVAL)
    assert await counts_in(stores[0]) == {MOVES: 1}


async def test_a_guests_illegal_moves_stop_growing_the_broker(stores, monkeypatch):
    monkeypatch.setattr(journal, "GUEST_MOVES", 3)
    codes = []
    for store in stores * 3:
        game = game_on(store, replace(SETUP, guest=True))
        (outcome,) = await game.play([Play("move", source="B", target="C")])
        codes.append(outcome.refusal.code)
    assert codes == 3 * ["illegal"] + 3 * ["conflict"]
    assert (outcome.state.illegal_moves, await counts_in(store)) == (3, {MOVES: 3})
    (outcome,) = await game.play([Play("end")])
    assert outcome.state.end


@pytest.mark.parametrize(
    ("code", "number", "description", "words"),
    [
        (503, 10023, "insufficient resources", "is full"),
        (503, 10077, "maximum bytes exceeded", "is full"),
        (503, 10077, "write 1.blk: no space left on device", "is full"),
        (400, 10002, "resource limits exceeded for account", "is full"),
        (500, 10047, "insufficient storage resources available", "is full"),
        (503, 10077, "store is closed", "store is closed"),
        (503, 10008, "JetStream system temporarily unavailable", "does not answer"),
        (503, 10039, "JetStream not enabled for account", "no JetStream"),
    ],
)
def test_each_refusal_is_called_what_it_is(code, number, description, words):
    with pytest.raises(Unavailable, match=words), Broker.at("nats://b").reporting():
        APIError.from_error(
            {"code": code, "err_code": number, "description": description}
        )


def test_an_error_with_no_description_is_reported_too():
    with pytest.raises(Unavailable), Broker.at("nats://b").reporting():
        raise KeyNotFoundError
