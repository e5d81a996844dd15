"""Playing a server's games with a stock client."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.support import TOKEN, moves_in, next_event

KEY = "a key that is long enough"


class Hand:
    """One socket on /control, which plays the game `name`."""

    def __init__(self, server, name="team"):
        self.name = name
        self._connection = server.connect("/control")

    def __enter__(self):
        self.socket = self._connection.__enter__()
        return self

    def __exit__(self, *failure):
        self._connection.__exit__(*failure)

    def send(self, kind, **fields):
        request = {"type": kind, "session": self.name, "token": KEY, **fields}
        self.socket.send(json.dumps(request))

    def receive(self):
        return next_event(self.socket)

    def ask(self, kind, **fields):
        self.send(kind, **fields)
        return self.receive()

    def create(self, **fields):
        return self.ask("create", **{"game": True, "key": KEY, "token": TOKEN, **fields})

    def move(self, route, **fields):
        return self.ask("move", **{"from": route[0], "to": route[1], **fields})

    def flood(self, routes):
        """Send the game's first moves a thousand at a time, and say how each fared."""
        codes = []
        for first in range(0, len(routes), 1000):
            some = routes[first : first + 1000]
            for step, (source, target) in enumerate(some, first + 1):
                self.send("move", step=step, **{"from": source, "to": target})
            codes += [self.receive().get("code", "ok") for _ in some]
        return codes


def shuttle(count):
    """The smallest disk, to and fro."""
    return (["AB", "BA"] * count)[:count]


def games_of(server):
    games = json.loads(server.get("/api/streams").text)["games"]
    return {game["name"]: game for game in games}


def routes_in(events):
    return [
        move["from"] + move["to"] + " undo" * move.get("undo", False)
        for move in moves_in(events)
    ]
