"""A cluster's recorders fall behind, and its broker fills up."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.games import games_of, routes_in, shuttle
from tests.network import (
    documented_broker,
    stored_messages,
    three_brokers,
    with_jetstream,
)
from tests.support import replayed, wait_for, written

pytestmark = pytest.mark.posix


def play(player, routes, since=0):
    """Make one message of each move."""
    for step, route in enumerate(routes, since + 1):
        assert player.move(route, step=step)["type"] == "ok"


def wait_for_recording(folder, routes):
    (path,) = wait_for(lambda: list(folder.glob("team-*")))
    wait_for(lambda: written(path) == (len(routes), True))
    assert routes_in(replayed(path)) == routes


def fill(player):
    """Play until the broker is full. Return the answered moves and the refusal."""
    routes = shuttle(5000)
    for made, route in enumerate(routes):
        reply = player.move(route, step=made + 1)
        if reply["type"] != "ok":
            return routes[:made], reply
    raise AssertionError("the broker never filled up")


@pytest.mark.slow
@pytest.mark.parametrize("made", ["before", "meanwhile"])
@pytest.mark.parametrize("fault", ["frozen", "down"])
def test_a_recorder_that_was_away_gets_all_of_a_deleted_game(
    nats, node, serve, hand, fault, made
):
    broker, routes = nats(), shuttle(50)
    one, recorder = node(broker.url), node(broker.url, "--record")
    player, seen = hand(one), 5 if made == "before" else 0
    if made == "before":
        player.create(disks=3)
        play(player, routes[:seen])
        wait_for(lambda: [written(p)[0] for p in recorder.folder.glob("team-*")] == [5])
    if fault == "frozen":
        recorder.process.send_signal(signal.SIGSTOP)
    else:
        recorder.kill()
    player.create(disks=3)
    play(player, routes[seen:], seen)
    assert one.control("delete", "team")["type"] == "ok"
    assert one.control("create", "team", disks=1, paused=True)["type"] == "ok"
    assert one.control("delete", "team")["type"] == "ok"

    if fault == "frozen":
        recorder.process.send_signal(signal.SIGCONT)
    else:
        recorder = serve("--nats", broker.url, "--record", folder=recorder.folder)
    wait_for_recording(recorder.folder, routes)
    wait_for(lambda: stored_messages(broker) == 0)
    assert "recording session team failed" not in recorder.log


@pytest.mark.slow
def test_recorders_that_are_still_reading_get_all_of_a_deleted_game(nats, node, hand):
    broker, routes = nats(), shuttle(3000)
    one = node(broker.url)
    player = hand(one)
    player.create(disks=3)
    play(player, routes)
    slow = node(broker.url, "--record")
    slow.process.send_signal(signal.SIGSTOP)
    quick = node(broker.url, "--record")
    assert one.control("delete", "team")["type"] == "ok"
    wait_for_recording(quick.folder, routes)
    slow.process.send_signal(signal.SIGCONT)
    wait_for_recording(slow.folder, routes)
    wait_for(lambda: stored_messages(broker) == 0)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["silent for a week", "struck off"])
def test_a_recorder_that_is_gone_for_good_holds_nothing(nats, node, hand, how):
    broker = nats()
    one, recorder = node(broker.url), node(broker.url, "--record")
    recorder.kill()
    player = hand(one)
    player.create(disks=3)
    play(player, shuttle(3))
    one.control("delete", "team")
    assert stored_messages(broker) == 4
    (id,) = re.findall(r"until recorder (\w+) has", one.log)

    subject, long_ago = f"hanoi-stream.holds.{id}", time.time() - 7.1 * 86400
    if how == "struck off":
        with_jetstream(
            broker, lambda js: js.purge_stream("hanoi-stream-holds", subject=subject)
        )
    else:
        with_jetstream(broker, lambda js: js.publish(subject, b"%d" % long_ago))
    wait_for(lambda: stored_messages(broker) == 0)
    assert f"recorder {id} is gone" in one.log


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--record",)])
@pytest.mark.parametrize("limit", ["server", "account"])
def test_a_full_broker_says_so_and_a_deletion_makes_room(
    nats, node, hand, tmp_path, limit, options
):
    def problems(server):
        health = server.get("/healthz")
        return health.status, "NATS is full" in health.text

    if limit == "server":
        config = documented_broker(tmp_path, max_file_store="64KB")
    else:
        config = tmp_path / "account.conf"
        config.write_text(
            "accounts { A { jetstream { max_file: 64KB }, users: [{user: u}] } }\n"
            "no_auth_user: u\n"
        )
    broker = nats("-c", config)
    one, two = node(broker.url), node(broker.url, *options)
    player, other = hand(one), hand(one, "other")
    other.create(disks=3)
    player.create(disks=3)
    play(other, shuttle(4))
    routes, refusal = fill(player)

    refusals = (
        refusal,
        other.move("AB"),
        other.move("AB"),
        one.control("create", "new", disks=1),
    )
    for reply in refusals:
        assert reply["code"] == "unavailable"
        assert "NATS is full" in reply["message"]
    nodes = one, two, node(broker.url)
    wait_for(lambda: {problems(server) for server in nodes} == {(503, True)})
    assert games_of(two)["team"]["step"] == len(routes)
    assert not re.search("cut off|no JetStream", one.log + two.log)

    assert one.control("delete", "team")["type"] == "ok"
    wait_for(lambda: {problems(server) for server in nodes} == {(200, False)})
    assert list(games_of(two)) == ["other"]
    assert other.move("AB")["step"] == 5
    if options:
        wait_for_recording(two.folder, routes)


@pytest.mark.slow
def test_on_three_brokers_the_loser_of_a_race_is_told_so(nats, node, hand):
    urls = ",".join(broker.url for broker in three_brokers(nats).values())
    nodes = [node(urls, "--nats-replicas", 3, *more) for more in ((), ("--record",))]
    players = [hand(server) for server in nodes]
    with ThreadPoolExecutor() as pool:
        made = pool.map(lambda player: player.create(disks=1), players)
    assert [reply.get("message") for reply in made] == [None, None]
    peg, won = "A", []
    for step in range(1, 41):
        targets = sorted(set("ABC") - {peg})
        for player, target in zip(players, targets, strict=True):
            player.send("move", step=step, **{"from": peg, "to": target})
        codes = [player.receive().get("code") for player in players]
        assert set(codes) == {None, "conflict"}
        won.append(peg + targets[codes.index(None)])
        peg = won[-1][1]
    assert nodes[0].control("delete", "team")["type"] == "ok"
    wait_for_recording(nodes[1].folder, won)
