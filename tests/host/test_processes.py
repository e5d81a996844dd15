"""Nothing of a run is left behind: no process, and no scratch folder."""

import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from hanoi_stream.host.processes import process_family, scratch_folder
from tests.support import PATIENCE, process, wait_for

NOTHING = (subprocess.DEVNULL,) * 3
# It lives as long as its connection does, so it ends with a test that fails.
CALLER = """import socket, sys
socket.create_connection(("127.0.0.1", int(sys.argv[1]))).recv(1)
"""
PARENT = f"""import subprocess, sys
child = [sys.executable, "-S", "-c", {CALLER!r}, sys.argv[1]]
subprocess.Popen(child, start_new_session=True)
"""
OWNER = """import subprocess, sys
from hanoi_stream.host.processes import process_family, scratch_folder
with scratch_folder() as folder:
    (folder / "file").touch()
    with process_family(sys.argv[1:], *[subprocess.DEVNULL] * 3, cwd=folder):
        print(folder, flush=True)
        input()
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        yield server


def python(code, listener):
    return [sys.executable, "-S", "-c", code, str(listener.getsockname()[1])]


def assert_hangs_up(caller):
    caller.settimeout(PATIENCE)
    with suppress(ConnectionResetError):
        assert caller.recv(1) == b""


def test_an_orphan_in_a_session_of_its_own_ends_with_the_block(listener):
    with process_family(python(PARENT, listener), *NOTHING) as parent:
        orphan, _ = listener.accept()
        assert parent.wait(PATIENCE) == 0
    with orphan:
        assert_hangs_up(orphan)


def test_nothing_stays_when_the_owner_is_killed(listener):
    command = [sys.executable, "-c", OWNER, *python(PARENT + CALLER, listener)]
    with process(command, stdin=subprocess.PIPE) as owner:
        folder = Path(owner.stdout.readline().strip())
        with listener.accept()[0] as one, listener.accept()[0] as other:
            assert (folder / "file").exists()
            owner.kill()
            assert_hangs_up(one)
            assert_hangs_up(other)
    wait_for(lambda: not folder.exists())


def test_families_in_other_threads_are_left_alone(listener):
    def exit_code(code):
        command = [sys.executable, "-S", "-c", f"raise SystemExit({code})"]
        with process_family(command, *NOTHING) as child:
            return child.wait(PATIENCE)

    family = process_family(python(CALLER, listener), *NOTHING)
    with family as child, listener.accept()[0], ThreadPoolExecutor(2) as pool:
        assert list(pool.map(exit_code, range(4))) == [0, 1, 2, 3]
        assert child.poll() is None


@pytest.mark.posix
def test_a_locked_folder_is_removed_and_no_link_is_followed(tmp_path):
    (kept := tmp_path / "kept").touch(0o400)
    with scratch_folder() as folder:
        (locked := folder / "locked").mkdir()
        (locked / "link").symlink_to(kept)
        locked.chmod(0)
    assert not folder.exists()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o400
