import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.browsers import new_context
from tests.clients.programs import (
    BridgeRun,
    PagePlayer,
    PageRun,
    ProcessPlayer,
    ProcessRun,
)
from tests.support import ROOT, tool

HERE = Path(__file__).parent
DRIVERS = HERE / "drivers"

# Each is a fixture: a function that takes a URL and perhaps Options, and returns a Run.
QUICK_CLIENTS = ["python", "node"]
SLOW_CLIENTS = ["node22", "node22_without_ws", "page", "csharp", "bridge"]
# Each has a fixture NAME_player.
QUICK_PLAYERS = ["node"]
SLOW_PLAYERS = ["node22_without_ws", "page", "csharp"]


def in_turn(quick, slow):
    return [*quick, *(pytest.param(name, marks=pytest.mark.slow) for name in slow)]


def in_groups(quick, slow):
    return [
        pytest.param(quick, id="quick"),
        pytest.param(slow, id="slow", marks=pytest.mark.slow),
    ]


def installed(request, suffix=""):
    """The fixtures of a group, by name.

    One without its toolchain is left out here. The cases that take each in turn
    report it as a skip.
    """
    found = {}
    for name in request.param:
        with suppress(pytest.skip.Exception):
            found[name] = request.getfixturevalue(name + suffix)
    return found or pytest.skip(f"no toolchain for {', '.join(request.param)}")


@pytest.fixture(params=in_turn(QUICK_CLIENTS, SLOW_CLIENTS))
def client(request):
    """Each client in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=in_turn(["python", "node"], ["csharp"]))
def checking_client(request):
    """One client for each language's code that judges moves."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=in_groups(QUICK_CLIENTS, SLOW_CLIENTS))
def clients(request):
    """Several clients by name, for cases that run them side by side."""
    return installed(request)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


def launcher(run, program, driver):
    def start(url, options=None):
        if options is None:
            return run([*program, url])
        return run([*driver, url, *options])

    return start


# Python


@pytest.fixture
def python(cleanup):
    return launcher(
        functools.partial(ProcessRun, cleanup),
        program=[sys.executable, ROOT / "clients/python/subscribe.py"],
        driver=[sys.executable, DRIVERS / "follow.py"],
    )


@pytest.fixture
def bridge(cleanup):
    pytest.importorskip("rerun.chunk", reason="rerun-sdk is not installed")
    return launcher(
        functools.partial(BridgeRun, cleanup),
        program=[sys.executable, ROOT / "clients/rerun/bridge.py"],
        driver=[sys.executable, DRIVERS / "follow.py"],
    )


# JavaScript


def copy_javascript(folder, *left_out):
    source = ROOT / "clients/javascript"
    if not (source / "node_modules").exists():
        pytest.skip("run `npm install` in clients/javascript")
    ignore = shutil.ignore_patterns(*left_out)
    shutil.copytree(source, folder, ignore=ignore, dirs_exist_ok=True)
    for driver in ("follow.mjs", "play.mjs", "show.mjs"):
        shutil.copy(DRIVERS / driver, folder)
    (folder / "blank.html").write_text("<!doctype html><title>Blank</title>")
    return folder


@pytest.fixture(scope="session")
def javascript(tmp_path_factory):
    return copy_javascript(tmp_path_factory.mktemp("javascript"))


def node_launcher(cleanup, binary, folder, **variables):
    return launcher(
        functools.partial(ProcessRun, cleanup, env=os.environ | variables),
        program=[binary, folder / "subscribe.mjs"],
        driver=[binary, folder / "follow.mjs"],
    )


def node22_binary():
    if not os.environ.get("HANOI_TEST_NODE22"):
        pytest.skip("set HANOI_TEST_NODE22 to the path of Node 22's binary")
    return os.environ["HANOI_TEST_NODE22"]


@pytest.fixture
def node(cleanup, javascript):
    return node_launcher(cleanup, tool("node"), javascript)


@pytest.fixture
def node22(cleanup, javascript):
    return node_launcher(cleanup, node22_binary(), javascript)


@pytest.fixture(scope="session")
def javascript_without_ws(tmp_path_factory):
    """Here the client falls back on Node's own WebSocket."""
    return copy_javascript(tmp_path_factory.mktemp("javascript"), "ws")


@pytest.fixture
def node22_without_ws(cleanup, javascript_without_ws):
    folder = javascript_without_ws
    return node_launcher(cleanup, node22_binary(), folder, WITHOUT_WS="1")


class Files(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        # This lets a page of any origin import the client.
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site(javascript):
    """The address at which the JavaScript client's folder is served."""
    files = functools.partial(Files, directory=javascript)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def page(site, visit):
    def start(url, options=()):
        return PageRun(visit(f"{site}/blank.html"), [url, *options])

    return start


# C#


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """Builds a C# project in a copy, and returns the command that runs it."""
    program = tool("dotnet")
    folder = tmp_path_factory.mktemp("csharp")
    ignore = shutil.ignore_patterns("bin", "obj")
    for source in (ROOT / "clients/csharp", HERE / "unity", DRIVERS):
        shutil.copytree(source, folder, ignore=ignore, dirs_exist_ok=True)
    env = os.environ | {
        "DOTNET_CLI_HOME": str(folder),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_TieredPGO": "0",  # profiling slows a compiler that runs only once
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    flags = ["-warnaserror", "--disable-build-servers", "-p:RunAnalyzers=false"]

    @functools.cache
    def build(project):
        command = [program, "build", project, "-o", "out", *flags]
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [program, folder / "out" / f"{project}.dll"]

    return build


@pytest.fixture
def csharp(cleanup, dotnet):
    # A build takes seconds, so each program is built only when it is asked for.
    def start(url, options=None):
        if options is None:
            return ProcessRun(cleanup, [*dotnet("Subscribe"), url])
        return ProcessRun(cleanup, [*dotnet("Follow"), url, *options])

    return start


# The clients that can play. Each fixture is a Player, which serves a whole module.


@pytest.fixture(scope="module")
def node_player(javascript):
    with ExitStack() as cleanup:
        yield ProcessPlayer(cleanup, [tool("node"), javascript / "play.mjs"])


@pytest.fixture(scope="module")
def node22_without_ws_player(javascript_without_ws):
    command = [node22_binary(), javascript_without_ws / "play.mjs"]
    with ExitStack() as cleanup:
        yield ProcessPlayer(cleanup, command)


@pytest.fixture(scope="module")
def page_player(site, browser):
    with new_context(browser) as context:
        page = context.new_page()
        page.goto(f"{site}/blank.html")
        yield PagePlayer(page)


@pytest.fixture(scope="module")
def csharp_player(dotnet):
    with ExitStack() as cleanup:
        yield ProcessPlayer(cleanup, dotnet("Play"))


@pytest.fixture(params=in_turn(QUICK_PLAYERS, SLOW_PLAYERS))
def player(request):
    """Each client that can play, in turn."""
    return request.getfixturevalue(f"{request.param}_player")


@pytest.fixture(params=in_groups(QUICK_PLAYERS, SLOW_PLAYERS))
def players(request):
    """Several of them by name, as in `clients`."""
    return installed(request, "_player")
