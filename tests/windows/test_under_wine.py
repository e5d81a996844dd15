"""Windows as seen from outside: signals, a terminal, and other systems' files.

`.ci/windows` runs these on Linux, with Wine set up.
"""

import json
import os
import signal
from functools import partial

import pytest

from tests.support import (
    PATIENCE,
    SAMPLES,
    execute,
    messages,
    next_event,
    output,
    process,
    steps_in,
    tool,
    wait_for,
    written,
)


@pytest.fixture
def windows():
    """The command that runs the program on Windows."""
    python = os.environ.get("HANOI_TEST_WINDOWS_PYTHON")
    if not python:
        pytest.skip("HANOI_TEST_WINDOWS_PYTHON names no python.exe")
    return [tool("wine"), python, "-m", "hanoi_stream"]


@pytest.fixture
def serve_on_windows(windows, serve):
    # Under Wine, Python cannot start with a Linux file for its log, only with a pipe.
    through_a_pipe = "bash", "-c", 'exec "$@" 2> >(cat >&2)', "-"
    return partial(serve, prefix=through_a_pipe, program=windows)


def test_ctrl_c_shuts_a_server_down_cleanly(serve_on_windows, tmp_path):
    server = serve_on_windows("--disks", 30, "--rate", 100, "--record")
    with server.connect("/", max_queue=None) as client:
        step = next_event(client, "move")["step"]
        server.process.send_signal(signal.SIGINT)
        list(messages(client))
    assert (client.close_code, server.process.wait(PATIENCE)) == (1001, 130)
    stored = json.loads((tmp_path / ".sessions/main.json").read_text())
    assert stored["waits_for"] == "restart"
    assert (
        written(*tmp_path.glob("*.hanoi"))[0] == stored["segments"][-1]["step"] >= step
    )


def test_other_users_cannot_read_the_control_token(serve_on_windows, tmp_path):
    serve_on_windows("--disks", 3)
    note = tmp_path / ".sessions/server"
    wait_for(note.exists)
    # Wine shows a file's access list as a mode, with administrators as the group.
    assert note.stat().st_mode & 0o007 == 0


def test_ctrl_c_leaves_a_recording_that_resumes(windows, server, tmp_path):
    path, url = tmp_path / "r.hanoi", f"{server.url}/solve?disks=12"
    with process([*windows, "record", f"{url}&rate=100", "-o", path]) as recorder:
        wait_for(lambda: written(path)[0])
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(PATIENCE) == 130
        assert recorder.stderr.read().startswith("Interrupted.")
    assert execute(*windows, "record", url, "-o", path, "--resume").returncode == 0
    assert written(path) == (4095, True)


def test_files_are_the_same_bytes_as_here(windows, tmp_path):
    args = "record", "--disks", 11, "--rate", 4, "-o"
    output(*args, tmp_path / "linux")
    execute(*windows, *args, tmp_path / "windows")
    assert (tmp_path / "windows").read_bytes() == (tmp_path / "linux").read_bytes()
    for args in (("solve", "--format", "csv"), ("explain", "--step", 2, "--json")):
        done = execute(*windows, *args, "--disks", 3, text=False)
        assert done.stdout == output(*args, "--disks", 3, text=False)


def test_the_releases_stored_sessions_open(serve_on_windows, serve, released_sessions):
    server = serve_on_windows()
    for name in ("CON", "Lesson", "lesson", "汉诺塔"):
        assert server.control("step", name)["id"] == released_sessions[name]["id"]
    assert server.get("/healthz").status == 200
    before = server.sessions()
    server.kill()
    after = serve().sessions()
    for name in ("CON", "Lesson", "lesson", "汉诺塔", "homework"):
        assert after[name] == before[name]


def test_no_windows_path_leads_out_of_the_folder(serve_on_windows, tmp_path):
    server = serve_on_windows(folder=tmp_path / "served")
    server.add_samples()
    (tmp_path / "out.hanoi").write_bytes(
        (SAMPLES / "sample-3-disks.hanoi").read_bytes()
    )
    for name in ("..%5Cout", "Z:" + str(tmp_path / "out").replace("/", "%5C"), "CON"):
        assert server.events(f"/recordings/{name}")[0]["code"] == "not-found"
    assert len(steps_in(server.events("/recordings/sample-3-disks?rate=0"))) == 7


def test_check_expands_wildcards_since_the_shell_does_not(windows, tmp_path):
    for name in ("[1]a.txt", "[1]b.txt"):
        (tmp_path / name).write_text("A->C\n")
    done = execute(*windows, "check", "[1]*.txt", cwd=tmp_path)
    assert done.stdout.endswith("2 files: 2 optimal\n")


def test_the_terminal_viewer(windows, terminal):
    terminal.run("view", "--disks", 2, "--rate", 50, program=windows)
    terminal.shows("Solved.")
    terminal("send-keys", "q")
    terminal.shows("exit 0")
