"""One file of cases, against the terminal's player and the page's."""

import json
import re
import subprocess
from dataclasses import asdict
from itertools import count
from pathlib import Path

import pytest

from hanoi_stream import Move
from hanoi_stream.terminal import wording
from hanoi_stream.terminal.call_stepper import CallStepper
from hanoi_stream.terminal.player import Player, PlayerOptions
from hanoi_stream.terminal.review import Review
from hanoi_stream.wire import reading
from hanoi_stream.wire.codec import to_json
from tests.players.simulator import Simulator
from tests.support import process, tool

HERE = Path(__file__).parent
TICK = 1 / 32
SETTLE = 0.125  # seconds that pass after each line, for its effect to show
CASES = dict(
    re.findall(r"(?m)^([^#\s].*)\n((?:    .*\n)+)", (HERE / "cases.txt").read_text())
)


class PythonPlayer:
    def __init__(self):
        self._listeners, self._numbers = {}, count()

    def open(self, server, options):
        def reader(part, pace, on_event):
            number = next(self._numbers)
            self._listeners[number] = on_event
            speed = pace.speed if pace.rate is None else None
            server.open(number, asdict(part) | asdict(pace) | {"speed": speed})
            return lambda: server.close(number)

        self._player = Player(reader, PlayerOptions(**options), lambda: None)
        self._stepper = CallStepper(self._player, reader, lambda: None)
        self._review = Review(self._player, reader, lambda: None)

    def call(self, command, *args):
        if command == "stepCall":
            self._stepper.step_by(*args)
            return
        if command == "mistake":
            self._review.find_mistake(*args, self._player.go_to)
            return
        snake_case = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", command)
        getattr(self._player, snake_case)(*args)
        if command == "tick":
            self._review.tick(*args)

    def deliver(self, number, fields):
        read = getattr(reading, f"read_{fields['type']}", read_move)
        self._listeners[number](read(fields))

    @property
    def words(self):
        self._stepper.follow_player()
        labels = wording.state_label, wording.step_label, wording.pace_label
        texts = [label(self._player) for label in labels]
        if self._stepper.moment:
            texts.append(wording.describe_moment(self._stepper.moment))
        else:
            texts.append(wording.caption(self._player))
        if self._review.is_wanted:
            texts.append("Chart: " + " ".join(map(str, self._review.remaining)))
        return texts + [text for _, text in wording.notices(self._player)]


def read_move(fields):
    action = reading.read_action(fields)
    pegs = fields["before"], fields["after"]
    extras = reading.read_extras(fields)
    return Move(fields["step"], *action, *pegs, fields["delay"], **extras)


class JavaScriptPlayer:
    def __init__(self, node):
        self._node = node

    def open(self, server, options):
        self._server = server
        self._send(options=options)

    def call(self, command, number=None):
        kind = "step" if command in ("goTo", "stepBy") else "number"
        self._send(command=command, **{kind: number})

    def deliver(self, number, fields):
        self._send(read=number, event=fields)

    def _send(self, **message):
        print(to_json(message), file=self._node.stdin, flush=True)
        answer = json.loads(self._node.stdout.readline())
        self.words = answer["words"]
        for name, *args in answer["calls"]:
            getattr(self._server, name)(*args)


@pytest.fixture(scope="module", params=["python", "javascript"])
def player(request):
    if request.param == "python":
        yield PythonPlayer()
        return
    command = tool("node"), HERE / "remote.mjs"
    with process(command, stdin=subprocess.PIPE, stderr=None) as node:
        yield JavaScriptPlayer(node)


def parse_value(text):
    return json.loads(text) if re.fullmatch(r"[-0-9.]+", text) else text


class Run:
    """Carries out the lines of one case."""

    def __init__(self, player):
        self.player, self.server, self.seen = player, None, None

    def line(self, line):
        verb, _, rest = line.strip().partition(" ")
        if verb in ("shows", "lacks", "never"):
            for text in rest.split(" | "):
                getattr(self, verb)(text)
            return
        args = [parse_value(word) for word in rest.split() if "=" not in word]
        pairs = (word.split("=") for word in rest.split() if "=" in word)
        getattr(self, verb)(*args, **{key: parse_value(value) for key, value in pairs})
        if verb != "wait":
            self.wait(SETTLE)

    def given(self, *args, **details):
        self.server, self.seen = Simulator(), None
        self.then(*args, **details)

    def then(self, *args, **details):
        self.server.put(*args, **details)

    def open(self, **options):
        self.server.reads.clear()  # those of an earlier player
        self.player.open(self.server, options)
        self.seen = set()

    def press(self, *args):
        self.player.call(*args)

    def lead(self, *args):
        self.server.lead(*args)

    def play(self, requests):
        for request in requests.split(","):
            self.server.log.take(request)

    def act(self, *args):
        self.server.act(*args)

    def wait(self, seconds):
        if self.seen is None:
            return
        for _ in range(round(seconds / TICK)):
            self.server.now += TICK
            self.player.call("tick", self.server.now)
            while due := self.server.next_event():
                self.player.deliver(*due)
                self.seen.update(self.player.words)

    def shows(self, text):
        assert text in self.player.words

    def lacks(self, text):
        assert text not in "\n".join(self.player.words)

    def never(self, text):
        assert text not in "\n".join(self.seen)


def test_every_line_of_the_file_is_in_a_case():
    lines = re.findall(r"(?m)^    \S", (HERE / "cases.txt").read_text())
    assert len(lines) == sum(case.count("\n") for case in CASES.values()) > 100


@pytest.mark.parametrize("title", CASES)
def test_case(player, title):
    run = Run(player)
    for line in CASES[title].splitlines():
        print(line)
        run.line(line.replace("    server ", "act "))
