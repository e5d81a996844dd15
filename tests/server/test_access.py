"""Who gets in, and what stays out of reach."""

import os
import shutil
import socket
import ssl
import subprocess

import pytest
from websockets import InvalidStatus

from hanoi_stream import Puzzle
from tests.support import (
    SAMPLES,
    TOKEN,
    expected_moves,
    free_port,
    moves_in,
    output,
    refusal,
    run,
    steps_in,
    tool,
)

VIEW = "viewer-secret"


def status(server, origin):
    try:
        return 101 * bool(server.events("/solve?disks=1", origin=origin))
    except InvalidStatus as refused:
        return refused.response.status_code


def test_origins(serve):
    server = serve("--allow-origin", "https://School.example/")
    for origin in (
        None,
        server.http,
        "http://localhost:3000",
        "http://[::1]",
        "https://school.example",
    ):
        assert status(server, origin) == 101
    assert server.log == ""
    foreign = (
        "https://other.example",
        "null",
        "http://localhost.other.example",
        "http://school.example",
        "http://[",
    )
    assert [status(server, origin) for origin in foreign] == [403] * 5
    assert (
        server.log.count("--allow-origin")
        == server.metric('hanoi_stream_refusals_total{code="forbidden"}')
        == 5
    )


def test_a_foreign_host_is_refused_on_loopback(serve):
    server = serve(
        env=os.environ
        | {"HANOI_STREAM_ALLOW_ORIGIN": "https://a.example https://b.example"}
    )
    hosts = ("other.example", "b.example", f"localhost:{server.port}")
    assert [server.get("/api/streams", Host=host).status for host in hosts] == [
        403,
        200,
        200,
    ]


def test_the_view_token_guards_all_that_can_be_watched_and_controls_nothing(
    serve, tmp_path
):
    server = serve("--disks", 3, "--rate", 100, "--view-token", VIEW, "--record")
    server.add_samples()
    for path in (
        "/?",
        "/solve?disks=3",
        "/recordings/sample-3-disks?rate=0",
        "/recordings/absent?",
    ):
        for token in ("", "&token=wrong-secret", "&token=%ff"):
            assert [event["code"] for event in server.events(path + token)] == [
                "unauthorized"
            ]
    for path in ("/api/streams", "/metrics"):
        assert server.get(path).status == 401
        assert server.get(f"{path}?token={VIEW}").status == 200
        assert server.get(path, Authorization=f"Bearer {VIEW}").status == 200
    assert server.get("/healthz").status == 200
    assert server.control("pause", token=VIEW)["code"] == "unauthorized"

    told = refusal(run("view", f"{server.url}/?token=wrong-secret"), 1)
    told += run(
        "record", f"{server.url}/?token={VIEW}", "-o", tmp_path / "mine.hanoi"
    ).stderr
    told += output("view", server.url, "--since", 0, "--view-token", VIEW)
    assert told.endswith(output("solve", "--disks", 3))
    assert server.stop() == 0
    for recording in tmp_path.glob("m*.hanoi"):
        told += str(
            subprocess.check_output([tool("zstd"), "-dc", recording])
            + recording.read_bytes()
        )
    assert not any(
        token in told + server.log for token in (TOKEN, VIEW, "wrong-secret")
    )


def test_tls_on_the_fast_path_and_for_pages(serve, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [tool("openssl"), *request.split(), "-out", cert, "-keyout", key],
        check=True,
        capture_output=True,
    )
    server = serve("--disks", 6, "--rate", 200, "--tls-cert", cert, "--tls-key", key)
    trust = ssl.create_default_context(cafile=cert)
    assert server.url.startswith("wss://")
    assert server.get("/", context=trust).status == 200
    assert steps_in(server.events("/", ssl=trust)) == list(range(1, 64))
    assert moves_in(server.events("/solve?disks=14", ssl=trust)) == expected_moves(
        Puzzle.tower(14)
    )
    assert "cannot trust" in refusal(run("view", server.url), 1)
    assert "main" in output(
        "session",
        "list",
        "--dir",
        tmp_path,
        env=os.environ | {"SSL_CERT_FILE": str(cert)},
    )
    assert "PEM" in refusal(
        run("serve", "--tls-cert", key, "--tls-key", cert, "--port", 0), 2
    )


def test_nothing_outside_the_folder_is_served(serve, tmp_path):
    outside = shutil.copy(SAMPLES / "sample-3-disks.hanoi", tmp_path / "outside.hanoi")
    server = serve(folder=tmp_path / "served")
    (server.folder / "link.hanoi").symlink_to(outside)
    (server.folder / "up").symlink_to(tmp_path)
    os.mkfifo(server.folder / "pipe.hanoi")
    names = (
        "../outside",
        "..%2Foutside",
        "%2e%2e/outside",
        "link",
        "up/outside",
        "pipe",
        "a%00",
        "x" * 999,
    )
    for name in (*names, str(tmp_path / "outside")):
        assert [event["code"] for event in server.events(f"/recordings/{name}")] == [
            "not-found"
        ], name
    assert '"recordings":[]' in server.get("/api/streams").text
    for path in ("/../app.py", "/%2e%2e/app.py", "/.sessions/server", "//etc/passwd"):
        assert server.get(path).status == 404
    assert server.control("create", "../../escape", disks=1)["code"] == "bad-request"


def test_pages_have_a_policy_and_head_has_no_body(server):
    assert "default-src 'none'" in server.get("/").headers["Content-Security-Policy"]
    with (
        socket.create_connection(("127.0.0.1", server.port)) as raw,
        raw.makefile("rb") as answer,
    ):
        raw.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert answer.read().endswith(b"\r\n\r\n")


def test_the_log_has_a_line_for_a_refusal_and_none_for_leaving(serve):
    server = serve("--disks", 30, "--rate", 10**5)
    for path in ("/", "/solve?disks=30"):
        with server.connect(path) as client:
            client.recv()
            client.socket.close()
    server.events("/live/%1b[2J%0aforged")
    (line,) = server.log.splitlines()
    assert line.isprintable()
    assert "INFO refused 127.0.0.1: not-found" in line


@pytest.mark.parametrize(
    "command", [("view", "--limit", 1), ("session", "list", "--server")]
)
def test_a_proxy_in_the_environment_is_not_used_for_loopback(server, command):
    proxy = f"http://127.0.0.1:{free_port()}"
    env = os.environ | {
        "http_proxy": proxy,
        "https_proxy": proxy,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    url = server.url + "/solve?disks=3" * (command[0] == "view")
    assert output(*command, url, env=env)
