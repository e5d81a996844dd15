"""One set of promises for the three `subscribe` programs, and then what is particular
to each client.
"""

import functools
import http.server
import shutil
import sys
import threading

import msgpack
import pytest
from playwright.sync_api import expect

from hanoi_stream import Puzzle
from tests.network import cutting_proxy, scripted_server
from tests.support import LAST, ROOT, execute, expected_moves, free_port, output


def lines(disks, since=0, limit=None):
    moves = expected_moves(Puzzle.tower(disks), since, limit)
    return 0, "".join("{step} {disk} {from} {to}\n".format_map(move) for move in moves)


@pytest.fixture(scope="module", params=["python", "javascript", "csharp"])
def subscribe(request):
    if request.param == "python":
        command = [sys.executable, ROOT / "clients/python/subscribe.py"]
    elif request.param == "javascript":
        command = ["node", request.getfixturevalue("javascript") / "subscribe.mjs"]
    else:
        command = request.getfixturevalue("dotnet")("Subscribe")

    def run(url):
        done = execute(*command, url)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/solve?disks=15", (15,)),
        ("/solve?disks=10&batch=300&encoding=json&stack=1", (10,)),
        (f"/solve?disks=64&since={LAST - 5}", (64, LAST - 5)),
        ("/recordings/sample-3-disks?speed=100", (3,)),
    ],
)
def test_whole_streams(subscribe, server, path, expected):
    assert subscribe(server.url + path) == lines(*expected)


def test_an_error_is_printed_and_not_retried(subscribe, server):
    assert subscribe(f"{server.url}/solve?disks=0") == (
        1,
        "error: disks must be 1 to 64, not 0\n",
    )


def test_no_server(subscribe):
    code, said = subscribe(f"ws://127.0.0.1:{free_port()}")
    assert code == 1 and said.startswith("error: gave up on 127.0.0.1")


def test_each_move_comes_once_through_cuts(subscribe, server):
    with cutting_proxy(server.port, lambda: 30_011) as (url, cuts):
        assert subscribe(
            f"{url}/solve?disks=64&since={2**53 - 200}&limit=400"
        ) == lines(64, 2**53 - 200, 400)
    assert len(cuts) >= 3


def test_unknown_events_are_ignored_and_a_full_server_is_retried(subscribe, server):
    hello, *moves, end = server.events("/solve?disks=2")
    oddities = [
        b"\0" * 300,
        msgpack.ExtType(5, b"abcd"),
        msgpack.ExtType(5, b"abc"),
        -1,
        -200,
        -(2**40),
        1.5,
    ]
    oddities += [
        "é" * 200,
        None,
        True,
        list(range(20)),
        {1: 2},
        dict.fromkeys("abcdefghijklmnopq"),
    ]
    first = [
        {"type": "news", "step": "x"},
        hello | {"extra": oddities},
        moves[0] | {"extra": oddities},
        {},
    ]
    full = [{"type": "error", "code": "unavailable", "message": "full"}]
    with scripted_server(first, full, [hello | {"step": 1}, *moves[1:], end]) as (
        url,
        paths,
    ):
        assert subscribe(f"{url}/live/x?token=a%26b") == lines(2)
    assert all(
        part in paths[-1] for part in ("since=1", f"id={hello['id']}", "token=a%26b")
    )


def test_no_client_imports_the_package():
    sources = list((ROOT / "clients").glob("*/*.py"))
    assert sources and not any("hanoi_stream" in path.read_text() for path in sources)


def test_the_unity_script_moves_transforms_on_the_main_thread(dotnet, server):
    done = execute(*dotnet("Scene"), f"{server.url}/solve?disks=3")
    assert (
        done.stdout
        == output("solve", "--disks", 3, "--format", "indexed") + "20,0 20,1 20,2\n"
    )


def test_the_javascript_types(javascript, tmp_path):
    shutil.copy(javascript / "hanoi.d.mts", tmp_path)
    (tmp_path / "use.mts").write_text("""
        import { events } from "./hanoi.mjs";
        for await (const event of events("ws://x", { retryFor: 5 })) {
          if (event.type === "move")
            event.after[event.to].includes(event.disk) && event.step + 1n;
          // @ts-expect-error: only a move has a disk
          event.disk;
        }""")
    options = [
        "--strict",
        "--noEmit",
        "--skipLibCheck",
        "--target",
        "es2022",
        "--module",
        "nodenext",
    ]
    done = execute(
        javascript / "node_modules/.bin/tsc", *options, "use.mts", cwd=tmp_path
    )
    assert done.returncode == 0, done.stdout


def test_the_example_page_draws_the_pegs(javascript, server, visit):
    files = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=javascript
    )
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            stream = f"{server.url}/recordings/sample-last-of-64?rate=0"
            page = visit(
                f"http://127.0.0.1:{site.server_port}/example.html?url={stream}"
            )
            expect(page.locator("p")).to_have_text(f"Step {LAST}: solved")
        finally:
            site.shutdown()
    opacity = (
        "x => document.querySelector('canvas').getContext('2d')"
        ".getImageData(x, 297, 1, 1).data[3]"
    )
    assert [page.evaluate(opacity, x) for x in (150, 390, 630)] == [0, 0, 255]
