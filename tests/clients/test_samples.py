"""The Python samples of docs/visualizers.md do what the page says."""

import re
import sys

import pytest

from tests.support import ROOT, execute

PAGE = (ROOT / "docs/visualizers.md").read_text(encoding="utf-8")
TEN_LINES, OWN_PACE, HINT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

# The first line is slow to print, and the library's keepalive, if it is kept, gives up
# after 0.4 s and not after 40.
SLOW_READER = """
import builtins, time, websockets.sync.client as library
library.connect.__kwdefaults__.update(ping_interval=0.2, ping_timeout=0.2)

def print(*words):
    time.sleep(1.5 if words[0] == "start" else 0)
    builtins.print(*words)
"""


def printed(code, server):
    code = code.replace("ws://127.0.0.1:8765", server.url)
    done = execute(sys.executable, "-c", code)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def changed(code, old, new):
    assert old in code
    return code.replace(old, new)


def test_the_ten_lines_outlast_a_slow_reader(server):
    code = changed(TEN_LINES, "disks=3&rate=4", "disks=10&rate=600")
    assert len(printed(SLOW_READER + code, server)) == 1024


def test_pages_of_moves_join_up(server):
    lines = printed(changed(OWN_PACE, "count=100", "count=3"), server)
    assert [int(line.split()[0]) for line in lines] == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("pegs", "expected"),
    [
        ('{"A": [3], "B": [2, 1], "C": []}', ["4 moves to go", "hint: disk 3 to C"]),
        ('{"A": [], "B": [], "C": [3, 2, 1]}', ["0 moves to go"]),
    ],
)
def test_a_hint(server, pegs, expected):
    code = changed(HINT, '{"A": [3], "B": [2, 1], "C": []}', pegs)
    assert printed(code, server) == expected
