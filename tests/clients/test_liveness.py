"""Every client tells a lost server from one that is only quiet."""

import signal
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.clients.programs import Options, assert_all, assert_all_fail, lines, start
from tests.support import PATIENCE, next_event, wait_for

TIMEOUT = PATIENCE / 15
# Such a client fails the first time that it hangs up, or takes the server for lost.
NO_RETRY = Options(retry_for=0, timeout=TIMEOUT)
RETRY = Options(retry_for=PATIENCE, timeout=TIMEOUT)


def join(clients, url, options):
    """One at a time, so that no client is starved of its short timeout."""
    runs = {}
    for name, client in clients.items():
        runs[name] = client(url, options)
        runs[name].wait_for_hello()
    return runs


def paused_session(server):
    server.control("create", "lesson", disks=3, rate=1000, paused=True)
    return "/live/lesson"


@contextmanager
def forgetful_proxy(port):
    """Yields its URL, and a function that silences the connections open at the time.

    They are not closed. A router that has forgotten a connection does the same.
    """
    sockets = []
    forgotten = set()

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                if source not in forgotten:
                    target.sendall(data)
            if source not in forgotten:
                target.shutdown(socket.SHUT_RDWR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                pair = self.request, upstream
                sockets.extend(pair)
                threading.Thread(target=pump, args=pair, daemon=True).start()
                pump(upstream, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{proxy.server_address[1]}"
        yield url, lambda: forgotten.update(sockets)
        proxy.shutdown()


# Lost connections


def test_a_restart_is_outlived(clients, serve):
    server = serve()
    runs = join(clients, server.url + paused_session(server), RETRY)
    server.control("step", "lesson")
    server.stop()
    serve(port=server.port).control("resume", "lesson")
    assert_all(runs, 0, lines(3))


@pytest.mark.slow
def test_a_connection_that_died_in_silence_is_replaced(clients, serve):
    server = serve()
    with forgetful_proxy(server.port) as (url, forget):
        runs = join(clients, url + paused_session(server), RETRY)
        forget()
        server.control("resume", "lesson")
        assert_all(runs, 0, lines(3))


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="there is no SIGSTOP")
@pytest.mark.slow
def test_a_frozen_server_is_given_up_on(clients, serve):
    server = serve()
    url = server.url + paused_session(server)
    options = Options(retry_for=1, timeout=TIMEOUT)
    connected = join(clients, url, options)
    server.process.send_signal(signal.SIGSTOP)
    connecting = start(clients, url, options)
    for runs in (connected, connecting):
        assert_all_fail(runs, "gave up on 127.0.0.1")
        for name, run in runs.items():
            assert "the server does not answer" in run.output, name


# What must not be taken for a lost connection


@pytest.mark.slow
def test_quiet_streams_and_slow_readers_keep_their_connections(
    clients, serve, server, cleanup
):
    """The four cases share one wait, which is longer than it takes to give up."""
    wait = 2.5 * TIMEOUT
    roomy = serve()
    paused = join(clients, roomy.url + paused_session(roomy), NO_RETRY)

    places = 2 * len(clients)
    full = serve("--max-clients", places, folder=roomy.folder / "full")
    crowded = join(clients, full.url + paused_session(full), NO_RETRY)

    def take_a_place():
        other = cleanup.enter_context(full.connect("/live/lesson"))
        return next_event(other)["type"] == "hello"

    for _ in range(places - len(clients)):
        wait_for(take_a_place)

    # These moves take as long as the pause, so the stream is still open after it.
    url = f"{server.url}/solve?disks=9&rate={500 / wait}"
    slow_readers = join(clients, url, NO_RETRY._replace(pause=wait))
    url = f"{server.url}/solve?disks=9&rate={1 / wait}&limit=1"
    slow_stream = join(clients, url, NO_RETRY)

    assert_all(slow_stream, 0, lines(9, limit=1))
    assert_all(slow_readers, 0, lines(9))
    roomy.control("resume", "lesson")
    full.control("resume", "lesson")
    assert_all(paused, 0, lines(3))
    assert_all(crowded, 0, lines(3))
