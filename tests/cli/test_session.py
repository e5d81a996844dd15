import json
import stat
import time

import msgpack
import pytest

from tests.support import TOKEN, moves_in, next_event, output, refusal, run


def test_a_lesson_from_the_shell_finds_its_server_and_token(serve, tmp_path):
    server = serve("--paused", token=None)

    def session(*args):
        return output("session", *args, "--dir", tmp_path)

    made = session("create", "class 7b", "--disks", 3, "--paused")
    assert made == "class 7b: paused, step 0 of 7, 3 disks, 2 moves/s\n"
    assert "step 1 of 7" in session("step", "class 7b")
    assert "0.001 moves/s" in session("rate", "class 7b", "0.001")
    assert "running" in session("resume", "class 7b")
    assert json.loads(session("pause", "class 7b", "--json"))["paused"] is True
    assert [line.partition(":")[0] for line in session("list").splitlines()] == [
        "class 7b",
        "main",
    ]
    assert "exists" in refusal(run("session", "create", "--dir", tmp_path), 1)
    assert session("delete", "class 7b") == "class 7b: deleted\n"
    assert "no live session" in refusal(
        run("session", "step", "class 7b", "--dir", tmp_path), 1
    )

    assert server.banner.split("#token=")[1].strip() not in server.log


@pytest.mark.posix
def test_only_its_owner_can_read_the_noted_token(serve, tmp_path):
    serve()
    assert stat.S_IMODE((tmp_path / ".sessions/server").stat().st_mode) == 0o600


def test_the_noted_token_goes_to_no_other_server(serve, server, tmp_path):
    serve()  # with the same token, so that sending it would work
    elsewhere = ["--server", server.url, "--dir", tmp_path]
    assert "give --token" in refusal(run("session", "pause", "nobody", *elsewhere), 1)
    assert "no live session" in refusal(
        run("session", "pause", "nobody", *elsewhere, "--token", TOKEN), 1
    )


@pytest.mark.parametrize(
    "args", ["rate", "rate main 0", "pause a b", "pause --disks 3", "create --disks 65"]
)
def test_wrong_usage_is_refused_before_any_server_is_asked(args, tmp_path):
    assert refusal(run("session", *args.split(), cwd=tmp_path), 2)


@pytest.mark.parametrize("token", [None, "", "wrong", 7, TOKEN[:-1]])
def test_control_always_needs_the_token(server, token):
    assert server.control("pause", "nobody", token=token)["code"] == "unauthorized"


def test_answers_come_in_the_encoding_of_the_request_and_errors_keep_the_socket(server):
    with server.connect("/control") as client:
        for request in (b"\xc1", "[", msgpack.packb({"type": "dance", "token": TOKEN})):
            client.send(request)
            answer = client.recv()
            assert type(answer) is type(request) and "bad-request" in str(answer)


def test_a_pause_shows_in_the_next_delay(serve):
    server = serve("--disks", 3, "--paused", "--rate", 1000)
    with server.connect("/") as client:
        server.control("step")
        next_event(client, "move")
        began = time.time()
        output("session", "list", "--server", server.url)  # this takes a while
        paused = time.time() - began
        server.control("resume")
        assert next_event(client, "move")["delay"] > paused > 0.002
        assert next_event(client, "move")["delay"] == 0.001
    assert moves_in(server.events("/?since=1&limit=1"))[0]["delay"] > paused


def test_a_class_is_taken_back_from_the_shell(serve, tmp_path):
    serve("--disks", 4, "--rate", 1, "--paused")

    def session(*args):
        return output("session", *args, "--dir", tmp_path)

    assert session("seek", "2^3") == "main: paused, step 8 of 15, 4 disks, 1 move/s\n"
    assert "paused, showing step 7, step 8 of" in session("back")
    assert json.loads(session("seek", "main", 2, "--json"))["focus"] == 2
    assert "0 to 15, not 16" in refusal(
        run("session", "seek", 16, "--dir", tmp_path), 2
    )
