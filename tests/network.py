"""Loopback peers that misbehave on purpose."""

import asyncio
import json
import os
import re
import signal
import socket
import socketserver
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import msgpack
from websockets import ConnectionClosed
from websockets.sync.server import serve

from tests.support import ROOT, free_port, http_get, listens, process, tool, wait_for


@contextmanager
def running(server):
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    try:
        yield
    finally:
        server.shutdown()
        thread.join()


def narrow_socket(port):
    """One whose kernel buffer cannot swallow a stream."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**14)
    narrow.connect(("127.0.0.1", port))
    return narrow


@contextmanager
def cutting_proxy(port, allowance):
    """Yields its URL and a list of cuts.

    It cuts a connection after `allowance()` bytes from the server.
    """
    cuts = []

    def pump(source, target, left):
        with suppress(OSError):
            while left and (data := source.recv(min(left, 2**16))):
                target.sendall(data)
                left -= len(data)
        if not left:
            cuts.append(source)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                socket.create_connection(("127.0.0.1", port)) as upstream,
            ):
                up = threading.Thread(target=pump, args=(self.request, upstream, 2**62))
                up.start()
                pump(upstream, self.request, allowance())
                up.join()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        with running(proxy):
            yield f"ws://127.0.0.1:{proxy.server_address[1]}", cuts


@contextmanager
def scripted_server(*scripts):
    """Yields its URL and the paths asked for.

    Each connection gets the next script, or else the last.
    """
    paths = []

    def play(client):
        paths.append(client.request.path)
        with suppress(ConnectionClosed):
            for event in scripts[min(len(paths), len(scripts)) - 1]:
                client.send(msgpack.packb(event) if isinstance(event, dict) else event)

    with serve(play, "127.0.0.1", 0, close_timeout=1) as server, running(server):
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}", paths


@contextmanager
def nginx(page, changes):
    """Yields the port of a real nginx that runs the configuration on a docs page, with
    some words changed.
    """
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL
        )[1]
        for old, new in {"listen 8080": f"listen 127.0.0.1:{port}", **changes}.items():
            assert old in config
            config = config.replace(old, new)
        operating = (ROOT / "docs/operating.md").read_text()
        main_context = re.findall(r"```nginx\n(.*?)```", operating, re.DOTALL)[1]
        paths = "".join(
            f"{kind}_temp_path .;"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        Path(folder, "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; {main_context}"
            f"http "
            f"{{ access_log off; {paths}\n{config.replace('/var/log/nginx', folder)} }}"
        )
        with process(
            [tool("nginx"), "-p", folder, "-e", "errors", "-c", "nginx.conf"]
        ) as child:
            wait_for(lambda: listens(port) or child.poll() is not None)
            assert child.poll() is None, child.stderr.read()
            yield port


def documented_broker(folder, max_file_store):
    """Write the broker's configuration from the docs, and return its path.

    A broker before 2.10 refuses `sync_interval`, so it gets none.
    """
    docs = (ROOT / "docs/cluster.md").read_text()
    config = re.search(r"```conf\n(.*?)```", docs, re.DOTALL)[1]
    assert "sync_interval: always" in config
    if "v2.9." in subprocess.check_output([tool("nats-server"), "-v"], text=True):
        config = config.replace("sync_interval: always", "")
    config = re.sub("store_dir: .*", "", config)
    config = re.sub("max_file_store: .*", f"max_file_store: {max_file_store}", config)
    path = folder / "nats.conf"
    path.write_text(config)
    return path


def three_brokers(nats):
    """Start a NATS cluster, and return its brokers by name."""
    routes = [f"nats://127.0.0.1:{free_port()}" for _ in range(3)]
    return {
        f"n{n}": nats(
            "-n",
            f"n{n}",
            "--cluster_name",
            "c",
            "--cluster",
            route,
            "--routes",
            ",".join(routes),
        )
        for n, route in enumerate(routes)
    }


def with_jetstream(broker, action):
    import nats

    async def main():
        async with await nats.connect(broker.url) as client:
            return await action(client.jetstream())

    return asyncio.run(main())


def stored_messages(broker):
    """Return how many messages of games the broker holds."""
    info = with_jetstream(broker, lambda js: js.stream_info("hanoi-stream-games"))
    return info.state.messages


class Nats:
    """A nats-server process, with JetStream unless `args` say `-js=false`."""

    def __init__(self, folder, *args):
        self.port, self._monitor = free_port(), free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        storage = () if "-js=false" in args else ("-js", "-sd", folder)
        ports = "-a", "127.0.0.1", "-p", self.port, "-m", self._monitor
        self.folder, self._command = (
            folder,
            list(map(str, (tool("nats-server"), *ports, *storage, *args))),
        )
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        wait_for(lambda: listens(self.port) and listens(self._monitor))

    def freeze(self):
        """Waits for the stop, because the broker's threads run on after the signal."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def close(self):
        self.process.kill()
        self.process.wait()

    def facts(self, page):
        return json.loads(http_get(f"http://127.0.0.1:{self._monitor}/{page}").text)
