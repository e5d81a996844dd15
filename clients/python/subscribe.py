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
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgpack
from websockets import ConnectionClosed, InvalidHandshake, InvalidURI
from websockets.sync.client import connect


class StreamError(Exception):
    """The server's `error` event, or a connection that did not come back."""


def events(url: str, retry_for: float = 30) -> Iterator[dict[str, Any]]:
    """One `hello`, each move once, and `end`, however often the connection is lost."""
    address = urlsplit(url)
    query: dict[str, object] = {**dict(parse_qsl(address.query)), "encoding": "msgpack"}
    proxy = None if address.hostname in ("localhost", "127.0.0.1", "::1") else True
    step = stop = None
    deadline = time.monotonic() + min(2, retry_for)  # a wrong address should fail soon
    while True:
        trouble = "the connection was lost"
        try:
            target = address._replace(query=urlencode(query)).geturl()
            with connect(target, proxy=proxy, close_timeout=1) as socket:
                for event in _unpacked(socket):
                    match event.get("type"):
                        case "error" if event["code"] == "unavailable":
                            trouble = event["message"]
                            break
                        case "error":
                            raise StreamError(event["message"])
                        case "hello" if step is None:
                            step, query["id"] = event["step"], event["id"]
                            stop = (
                                step + int(str(query["limit"]))
                                if "limit" in query
                                else None
                            )
                            yield event
                        case "move":
                            step = event["step"]
                            yield event
                        case "clock":
                            yield event
                        case "end":
                            yield event
                            return
                    deadline = None
        except (OSError, ConnectionClosed, InvalidHandshake) as error:
            trouble = str(error)
        deadline = deadline or time.monotonic() + retry_for
        if time.monotonic() > deadline:
            raise StreamError(f"gave up on {address.hostname}: {trouble}")
        if step is not None:
            query |= (
                {"since": step}
                if stop is None
                else {"since": step, "limit": stop - step}
            )
        time.sleep(random.uniform(0.1, 0.5))


def _unpacked(messages: Any) -> Iterator[dict[str, Any]]:
    unpacker = msgpack.Unpacker(strict_map_key=False)
    for message in messages:
        unpacker.feed(message)  # with batch=N, a message holds many events
        yield from unpacker


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: subscribe.py URL")
    try:
        for event in events(sys.argv[1]):
            if event["type"] == "move":
                print(
                    event["step"], event["disk"], event["from"], event["to"], flush=True
                )
    except (StreamError, InvalidURI, ValueError) as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        os._exit(0)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
