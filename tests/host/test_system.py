"""What the rest of the code relies on, which must hold on every system."""

import os
import socket
import sys

import pytest

from hanoi_stream import Exists, Puzzle, open_stream, record
from hanoi_stream.host import files
from hanoi_stream.host.files import is_locked, open_to_read, open_to_write, try_lock
from hanoi_stream.recording.writer import Writer
from hanoi_stream.server.connection import Connection
from hanoi_stream.server.listener import Listener, listen
from tests.support import refusal, run


def test_a_lock_keeps_out_writers_but_no_reader(tmp_path):
    (path := tmp_path / "汉诺塔").write_bytes(b"a\r\n\x1a")
    with open_to_read(path) as reader, open_to_read(path) as other_reader:
        assert try_lock(other_reader, shared=True)
        assert not is_locked(reader)
        other_reader.close()
        with open_to_write(path, "r+") as writer, open_to_write(path, "r+") as second:
            assert (try_lock(writer), try_lock(second)) == (True, False)
            assert is_locked(reader)
            assert reader.read() == path.read_bytes() == b"a\r\n\x1a"
        assert not is_locked(reader)


async def test_a_recording_is_replaced_and_deleted_under_its_reader(tmp_path):
    path = tmp_path / "r.hanoi"
    await record(Puzzle.tower(14), path)
    async with open_stream(path) as old:
        await record(Puzzle.tower(2), path, force=True)
        async with open_stream(path) as new:
            path.unlink()
            assert len([move async for move in new]) == 3
        assert len([move async for move in old]) == 2**14 - 1
    assert not list(tmp_path.iterdir())


async def test_a_second_recorder_is_refused(tmp_path):
    (path := tmp_path / "r.hanoi").touch()
    first = Writer(path)
    await first.claim()
    with pytest.raises(Exists, match="another recorder"):
        await record(Puzzle.tower(2), path, force=True)
    first.close()


def test_a_second_server_on_a_folder_or_port_changes_nothing(serve, tmp_path):
    server = serve()
    before = {path: path.read_bytes() for path in (tmp_path / ".sessions").iterdir()}
    for port, cause in ((0, "another server"), (server.port, "in use")):
        assert cause in refusal(run("serve", "--dir", tmp_path, "--port", port), 1)
    assert {path: path.read_bytes() for path in before} == before


async def test_each_accepted_socket_sends_small_writes_at_once():
    with listen("127.0.0.1", 0) as sock, socket.create_connection(sock.getsockname()):
        sock.setblocking(True)
        accepted, connection = sock.accept()[0], Connection()
        await Listener(sock, None, 1, 1)._attach(connection, accepted)
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        connection.abort()
        await connection.wait_closed()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists its mounts so")
@pytest.mark.posix
def test_on_a_share_the_lock_covers_no_byte_that_is_read(tmp_path, monkeypatch):
    """No share can be mounted here, so the list of mounts says that this is one."""
    import fcntl

    device = tmp_path.stat().st_dev
    mounts = tmp_path / "mountinfo"
    number = f"{os.major(device)}:{os.minor(device)}"
    mounts.write_text(f"36 35 {number} / /mnt rw - cifs //host/share rw\n")
    monkeypatch.setattr(files, "_MOUNTS", mounts)
    monkeypatch.setattr(files, "_is_smb_device", files._is_smb_device.__wrapped__)
    test_a_lock_keeps_out_writers_but_no_reader(tmp_path)
    with open_to_write(mounts, "r+") as writer, open_to_write(mounts, "r+") as other:
        assert try_lock(writer)
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.lockf(other, fcntl.LOCK_EX | fcntl.LOCK_NB, 2**40)


@pytest.mark.posix
def test_where_there_is_a_full_sync_it_is_used(tmp_path, monkeypatch):
    import fcntl

    asked = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, what: asked.append(what))
    files.write_whole(tmp_path / "file", b"x")
    assert asked == [51, 51]  # for the file, and for its folder
