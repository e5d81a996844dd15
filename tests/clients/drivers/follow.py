"""Runs a Python client with short timeouts. See `Options` in ../programs.py.

python follow.py URL RETRY_FOR TIMEOUT PAUSE [--save FILE.rrd]

With --save it runs the Rerun bridge, and otherwise subscribe.py.
"""

import runpy
import sys
import time
from pathlib import Path

from websockets.sync.client import connect

CLIENTS = Path(__file__).parents[3] / "clients"
sys.path.append(str(CLIENTS / "python"))
import subscribe  # noqa: E402

url, retry_for, timeout, pause, *bridge_options = sys.argv[1:]
real_events = subscribe.events


def events(url):
    for event in real_events(url, float(retry_for), float(timeout)):
        if event["type"] == "hello":
            print("hello", flush=True)
            time.sleep(float(pause))
        yield event


# A client that keeps the library's keepalive then fails in 1 s, and not in 40.
connect.__kwdefaults__.update(ping_interval=0.5, ping_timeout=0.5)
subscribe.events = events
sys.argv[1:] = [url, *bridge_options]
if bridge_options:
    runpy.run_path(str(CLIENTS / "rerun/bridge.py"), run_name="__main__")
else:
    subscribe.main()
