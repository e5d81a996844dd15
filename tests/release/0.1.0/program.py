"""A program written against release 0.1.0. It must run unchanged on every later one.

It uses each public name, argument, command, flag and route, and prints what it gets.
Run it in an empty folder; `0.1.0/program.txt` is what that release printed.
"""

import asyncio
import json
import subprocess
import sys
import urllib.request
from pathlib import Path

import msgpack
from websockets.sync.client import connect

import hanoi_stream as hs

COMMAND = [sys.executable, "-m", "hanoi_stream"]
HELLO_KEYS = "protocol disks start goal first total step pegs live"
MOVE_KEYS = "step disk from to delay before after stack better"
STATE_KEYS = "type session name disks first total step rate paused code"
REPORT_KEYS = "file verdict legal_moves optimal_moves remaining first_wasteful"


def only(keys, fields):
    """Later releases may add keys, so only those of this one are printed."""
    return {key: fields[key] for key in keys.split() if key in fields}


def run(words, text=None):
    done = subprocess.run(
        COMMAND + words.split(), input=text, capture_output=True, encoding="utf-8"
    )
    return done.returncode, done.stdout


def use_the_solver():
    puzzles = [
        hs.Puzzle.tower(2),
        hs.Puzzle("B", "A", disks=1),
        hs.Puzzle(start="2//1", goal=[[], [2, 1], []]),
        hs.Puzzle({"A": [1], "B": [2]}, "B"),
    ]
    for puzzle in puzzles:
        print(repr(puzzle), puzzle, puzzle.disks, puzzle.start, puzzle.goal)
        for m in hs.solve(puzzle, since=0):
            print(m.step, m.disk, m.source, m.target, m.before, m.after, m.delay)
    print(next(hs.solve(hs.Puzzle.tower(64), since=10**18)).disk)
    move = hs.Move(1, 1, "A", "B", {}, {}, 0.5, True, None)
    print(move.delay, move.wasteful, move.better, hs.End(1, "illegal", "why").message)
    hello = hs.Hello("id", puzzles[0], 0, 3, 1, {}, True, None)
    print(hello.id, hello.disks, hello.total, hello.step, hello.live)
    errors = "BadRequest Unauthorized NotFound Replaced Exists Damaged Unreadable"
    for name in [*errors.split(), "Unavailable"]:
        error = getattr(hs, name)("why")
        print(name, error.code, error, isinstance(error, hs.HanoiError))
    print(issubclass(hs.BadRequest, ValueError), issubclass(hs.Unreadable, hs.Damaged))


async def read(source, **options):
    try:
        async with hs.open_stream(source, **options) as stream:
            assert isinstance(stream, hs.Stream)
            h = stream.hello
            print(h.id, h.puzzle, h.start, h.goal, h.first, h.total, h.step, h.pegs)
            waste = h.first_wasteful
            print(h.live, waste and (waste.step, tuple(waste.better)))
            async for m in stream:
                print(m.step, m.after, m.delay, m.wasteful, m.better)
        print(stream.end.step, stream.end.reason, stream.end.message)
    except hs.HanoiError as error:
        print(type(error).__name__)


async def use_streams(url):
    three = hs.Puzzle.tower(3)
    end = await hs.record(three, "a.hanoi", since=1, limit=4, rate=100, retry_for=1)
    print(end.step, end.reason)
    print((await hs.record(three, Path("a.hanoi"), resume=True)).step)
    await read("a.hanoi", since="first")
    print((await hs.record(f"{url}/solve?disks=2", "a.hanoi", force=True)).reason)
    await read(Path("a.hanoi"), since=2)
    await read(three, since=5, limit=1, rate=1000)
    await read("answer.txt")
    await read(f"{url}/solve?disks=3&since=6", retry_for=0)
    for source in ("absent.hanoi", f"{url}/live/absent", f"{url}/solve?disks=1&id=x"):
        await read(source)


def use_commands():
    formats = "text csv arrows pillars indexed pairs triples sentences"
    for name in formats.split():
        print(run(f"solve --start 2//1 --goal B --since 0 --limit 2 --format {name}"))
    print(run("record answer.txt -o b.hanoi --disks 3 --first-peg 1 --rate 500"))
    print(run("record --disks 2 --output b.hanoi --force --retry-for 1 --view-token t"))
    print(run("record --disks 2 -o b.hanoi"), run("solve --disks 0"))
    print(run("replay b.hanoi --speed 2 --max-wait 0 --since first --limit 2"))
    print(run("view - --disks 2 --rate 0 --format arrows", "1 2\n1 3\n"))
    facts = json.loads(run("info b.hanoi --verify --json")[1])
    print(only("status disks first_step last_step moves duration", facts))
    print(only(MOVE_KEYS, json.loads(run("explain --disks 2 --step 3 --json")[1])))
    code, lines = run("check answer.txt b.hanoi absent --json")
    for report in map(json.loads, lines.splitlines()):
        illegal = only("step line reason", report["first_illegal"] or {})
        print(code, only(REPORT_KEYS, report), illegal)


def use_routes(url):
    for path in (
        "/solve?disks=2&rate=500&stack=1&encoding=json&since=1&limit=1&unknown=1",
        "/solve?start=B&goal=1//&rate=100&fps=5&batch=1",
        "/recordings/sample?speed=100&max_wait=1&since=first",
        "/recordings/sample?rate=0&since=9",
        "/?since=0",
    ):
        with connect(url + path, proxy=None) as socket:
            for message in socket:
                decode = json.loads if isinstance(message, str) else msgpack.unpackb
                event = decode(message)
                print(only(f"type {HELLO_KEYS} {MOVE_KEYS} rate reason code", event))
                if event["type"] == "error":
                    break
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    site = url.replace("ws", "http", 1)
    listing = json.load(opener.open(f"{site}/api/streams"))
    print([only(STATE_KEYS, entry) for entry in listing["live"]])
    print([only("name status disks first total", r) for r in listing["recordings"]])
    print(json.load(opener.open(f"{site}/healthz")), opener.open(site).status)
    print(b"hanoi_stream_moves_sent_total" in opener.open(f"{site}/metrics").read())


def use_control(url):
    with connect(f"{url}/control", proxy=None) as socket:
        for request in (
            {"type": "create", "disks": 3, "since": 1, "rate": 0.001, "paused": True},
            {"type": "create", "start": "1//", "goal": "B"},
            {"type": "step"},
            {"type": "rate", "rate": 0.002},
            {"type": "resume"},
            {"type": "pause"},
            {"type": "delete"},
            {"type": "pause"},
        ):
            socket.send(msgpack.packb({**request, "session": "s", "token": "secret"}))
            print(only(STATE_KEYS, msgpack.unpackb(socket.recv())))
    for words in (
        "create s --disks 3 --goal B --since 1 --rate 3 --paused --dir served",
        "--dir served --disks 2 --paused create step",
        f"--server {url} --token secret step step",
        "rate s 0.5 --dir served",
        "rate --rate=0.25 s --dir served",
        "--json --dir=served rate 7",
        "--dir served list",
        "delete s --dir served",
    ):
        code, said = run(f"session {words}")
        print(code, only(STATE_KEYS, json.loads(said)) if "--json" in words else said)


Path("answer.txt").write_text("A->C\nA->B\nA->B\n")
use_the_solver()
use_commands()
asyncio.run(hs.record(hs.Puzzle.tower(1), "served/sample.hanoi", rate=50))
options = (
    "serve --disks 2 --name main --rate 100 --dir served --host 127.0.0.1 --port 0 "
    "--token secret --max-clients 50 --stall-timeout 30 --allow-origin null --resume"
)
with subprocess.Popen(COMMAND + options.split(), stdout=subprocess.PIPE) as server:
    try:
        address = server.stdout.readline().decode().split()[-1]
        asyncio.run(use_streams(address))
        use_routes(address)
        use_control(address)
    finally:
        server.terminate()
