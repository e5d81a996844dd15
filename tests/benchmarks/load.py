"""The load client: raw loopback sockets whose bytes the kernel counts and discards.

Linux only.
"""

import select
import socket
import time
from contextlib import ExitStack, contextmanager, suppress

_BUFFER = bytearray(2**22)
_UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: "
    "Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def upgrade(path):
    return _UPGRADE.format(path).encode()


class Audience:
    def __init__(self, sockets, poller):
        self._sockets, self._poller = {each.fileno(): each for each in sockets}, poller
        self.received = dict.fromkeys(self._sockets, 0)

    def read(self, timeout=0.05):
        """Take what has come. Yields each socket that had something, and how much."""
        for descriptor, _ in self._poller.poll(timeout):
            with suppress(BlockingIOError):
                size = self._sockets[descriptor].recv_into(_BUFFER, 0, socket.MSG_TRUNC)
                assert size, "the server closed a connection"
                self.received[descriptor] += size
                yield descriptor, size

    def settle(self):
        while list(self.read(0.2)):
            pass

    def bytes_a_second(self, seconds, warm_up, feed=lambda: None):
        for duration in (warm_up, seconds):
            began, total = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - began) < duration:
                feed()
                total += sum(size for _, size in self.read(0.005))
        return total / elapsed

    def lateness(self, began, rate, frame, steps):
        """For each step, how late each subscriber had it.

        A ping's two bytes count for no move.
        """
        late, had = [[] for _ in range(steps)], dict.fromkeys(self._sockets, 0)
        deadline = began + steps / rate + 10
        while len(late[-1]) < len(had):
            assert time.time() < deadline, "moves are missing"
            for descriptor, size in self.read():
                now = time.time()
                for step in range(
                    had[descriptor], min(steps, had[descriptor] + size // frame)
                ):
                    late[step].append(now - began - (step + 1) / rate)
                had[descriptor] += size // frame
        return late


@contextmanager
def audience(port, count, greeting, answer=b"\r\n\r\n", at_once=False):
    """Each connects when the one before has its answer, unless all come `at_once`."""
    with ExitStack() as stack:
        sockets, poller = [], stack.enter_context(select.epoll())
        for _ in range(count):
            client = socket.create_connection(("127.0.0.1", port), timeout=60)
            sockets.append(stack.enter_context(client))
            client.sendall(greeting)
            if not at_once:
                _read_up_to(client, answer)
        for client in sockets:
            if at_once:
                _read_up_to(client, answer)
            client.setblocking(False)
            poller.register(client, select.EPOLLIN)
        yield Audience(sockets, poller)


def _read_up_to(client, answer):
    seen = b""
    while answer not in seen:
        more = client.recv(4096)
        assert more, "the server refused a connection"
        seen += more
