"""Print each move of a hanoi-stream as STEP DISK FROM TO.

    pip install 'websockets>=15' msgpack
    python subscribe.py ws://127.0.0.1:8765/live/main

For a visualizer of your own, keep `events` and replace `main`.
"""

import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgpack
from websockets import ConnectionClosed, InvalidHandshake, InvalidProxy, InvalidURI
from websockets.sync.client import ClientConnection, connect

Event = dict[str, Any]
Pegs = dict[str, list[int]]

_FIRST_RETRY_SECONDS = 2  # a wrong address should fail soon


class StreamError(Exception):
    """The server's `error`, a move that does not follow, or a lost connection."""


class _Unavailable(Exception):
    """A failure that is worth another try."""


def events(url: str, retry_for: float = 30, timeout: float = 10) -> Iterator[Event]:
    """Yield one `hello`, each move once, and `end`, reconnecting as needed.

    The server has `timeout` seconds to answer. Raises StreamError at the server's
    `error`, at a gap or an illegal move, or after `retry_for` seconds without a
    connection.
    """
    cursor = _Cursor(url)
    deadline: float | None = time.monotonic() + min(_FIRST_RETRY_SECONDS, retry_for)
    while True:
        try:
            with closing(_connection(cursor.url(), timeout)) as connection:
                for event in connection:
                    deadline = None
                    if cursor.advance(event):
                        yield event
                    if event.get("type") == "end":
                        return
        except _Unavailable as trouble:
            if deadline is None:
                deadline = time.monotonic() + retry_for
            if time.monotonic() >= deadline:
                host = urlsplit(url).hostname
                raise StreamError(f"gave up on {host}: {trouble}") from None
        # The random wait keeps a crowd from coming back all at once.
        time.sleep(random.uniform(0.1, 0.5))


class _Cursor:
    """How far the stream has been read, and so where to resume it."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._query: dict[str, Any] = dict(parse_qsl(self._address.query))
        self._query.pop("encoding", None)
        self._step: int | None = None
        self._last_step: int | None = None
        self._pegs: Pegs = {}

    def advance(self, event: Event) -> bool:
        """Note an event. Return False if it is a repeated `hello`, or unknown."""
        kind = event.get("type")
        if kind == "hello" and self._step is None:
            self._step = event["step"]
            self._pegs = _copy(event["pegs"])
            self._query["id"] = event["id"]
            if "limit" in self._query:
                self._last_step = event["step"] + int(self._query["limit"])
            return True
        if kind == "move":
            self._follow(event)
        if kind == "end" and event["step"] != self._step:
            raise StreamError(f"a gap: the end is not at step {self._step}")
        return kind in ("move", "clock", "end")

    def _follow(self, move: Event) -> None:
        """Make a move on our own pegs, to see that it follows from the last one."""
        step = move["step"]
        if self._step is None or step <= self._step:
            raise StreamError(f"move {step} came out of order")
        if step > self._step + 1:
            if "fps" not in self._query:
                raise StreamError(f"a gap: move {step} came after step {self._step}")
            self._pegs = _copy(move["before"])
        if move["before"] != self._pegs:
            raise StreamError(f"move {step} does not follow from the pegs before it")
        disk, source, target = move["disk"], move["from"], move["to"]
        is_on_top = self._pegs.get(source, [])[-1:] == [disk]
        fits = target in self._pegs and all(disk < d for d in self._pegs[target][-1:])
        if not (is_on_top and fits):
            raise StreamError(f"move {step} is illegal")
        self._pegs[target].append(self._pegs[source].pop())
        if move["after"] != self._pegs:
            raise StreamError(f"the pegs after move {step} do not follow from it")
        self._step = step

    def url(self) -> str:
        query = dict(self._query)
        if self._step is not None:
            query["since"] = self._step
            if self._last_step is not None:
                query["limit"] = self._last_step - self._step
        return self._address._replace(query=urlencode(query)).geturl()


def _copy(pegs: Pegs) -> Pegs:
    """The caller may change an event's lists, so we keep none of them."""
    return {peg: list(disks) for peg, disks in pegs.items()}


def _connection(url: str, timeout: float) -> Iterator[Event]:
    """Yield the events of one connection. Raises _Unavailable when it is lost."""
    is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    try:
        with connect(
            url,
            proxy=None if is_local else True,
            open_timeout=timeout,
            close_timeout=1,
            # The library's keepalive takes a slow reader for a dead server, because
            # the pong waits behind the moves that have not been read.
            ping_interval=None,
        ) as socket:
            while True:
                for event in _decode(_receive(socket, timeout)):
                    _raise_if_error(event)
                    yield event
    except TimeoutError:
        raise _Unavailable("the server does not answer") from None
    except ConnectionClosed:
        raise _Unavailable("the connection was lost") from None
    except (OSError, InvalidHandshake) as error:
        raise _Unavailable(str(error)) from None


def _receive(socket: ClientConnection, timeout: float) -> str | bytes:
    """Return the next message. Raises TimeoutError if the server is frozen.

    A paused session is just as quiet as a frozen server, but it answers a ping.
    """
    pong = None
    while True:
        try:
            return socket.recv(timeout)
        except TimeoutError:
            if pong is not None and not pong.is_set():
                raise
            pong = socket.ping()


def _decode(message: str | bytes) -> list[Event]:
    """Return the events in a message. With batch=N, there are many."""
    unpacker = msgpack.Unpacker(strict_map_key=False)
    try:
        unpacker.feed(message)
        return [value for value in unpacker if isinstance(value, dict)]
    except (TypeError, ValueError):
        raise StreamError("a message is not msgpack") from None


def _raise_if_error(event: Event) -> None:
    if event.get("type") != "error":
        return
    if event["code"] == "unavailable":
        raise _Unavailable(event["message"])
    raise StreamError(event["message"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: subscribe.py URL")
    try:
        for event in events(sys.argv[1]):
            if event["type"] == "move":
                print("{step} {disk} {from} {to}".format_map(event), flush=True)
    except (StreamError, InvalidURI, InvalidProxy, ValueError) as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        os._exit(0)  # a normal exit would flush the closed pipe, and complain
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
