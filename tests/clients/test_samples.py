"""The Python sample of docs/visualizers.md does what the page says."""

import re
import sys

from tests.support import ROOT, execute

PAGE = (ROOT / "docs/visualizers.md").read_text(encoding="utf-8")
(TEN_LINES,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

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
