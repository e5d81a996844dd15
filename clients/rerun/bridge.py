"""Show a hanoi-stream in Rerun: the tower in 3D, on a timeline of steps.

pip install -r requirements.txt
python bridge.py ws://127.0.0.1:8765/live/main
python bridge.py 'ws://127.0.0.1:8765/solve?disks=6' --save six.rrd
"""

import argparse
import colorsys
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import msgpack
import rerun as rr
from websockets import WebSocketException
from websockets.sync.client import connect

PEG_X = {"A": -2.2, "B": 0.0, "C": 2.2}
LAST_TIME = 2**63 - 1  # Rerun's timelines are signed


def events(url: str) -> Iterator[dict[str, Any]]:
    unpacker = msgpack.Unpacker(strict_map_key=False)
    proxy = (
        None if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1") else True
    )
    with connect(url, proxy=proxy, close_timeout=1) as socket:
        for message in socket:
            unpacker.feed(message)
            yield from unpacker


def thickness(disks: int) -> float:
    return min(0.3, 3 / disks)


def log_scene(disks: int) -> None:
    """All that never changes. A move then logs only one position."""
    height = thickness(disks) * (disks + 1)
    solid, grey = rr.components.FillMode.Solid, (150, 145, 135)
    rr.log("tower", rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)
    base = rr.Boxes3D(
        centers=[(0, 0, -0.05)], sizes=[(6.8, 2.4, 0.1)], colors=[grey], fill_mode=solid
    )
    rr.log("tower/base", base, static=True)
    for peg, x in PEG_X.items():
        centre = [(x, 0, height / 2)]
        pole = rr.Cylinders3D(
            lengths=[height],
            radii=[0.05],
            centers=centre,
            colors=[grey],
            fill_mode=solid,
        )
        rr.log(f"tower/pegs/{peg}", pole, static=True)
        rr.log(
            f"tower/names/{peg}",
            rr.Points3D([(x, -1.2, 0)], labels=[peg], colors=[grey]),
            static=True,
        )
    for disk in range(1, disks + 1):
        colour = [
            round(255 * part)
            for part in colorsys.hsv_to_rgb(0.8 * (disk - 1) / disks, 0.65, 0.95)
        ]
        length, radius = 0.95 * thickness(disks), 0.2 + 0.8 * disk / disks
        shape = rr.Cylinders3D(
            lengths=[length], radii=[radius], colors=[colour], fill_mode=solid
        )
        rr.log(f"tower/disks/{disk}", shape, static=True)


def log_places(pegs: dict[str, list[int]], moved: set[int]) -> None:
    disks = sum(map(len, pegs.values()))
    for peg, stack in pegs.items():
        for level, disk in enumerate(stack):
            if disk in moved:
                place = PEG_X[peg], 0, (level + 0.5) * thickness(disks)
                rr.log(f"tower/disks/{disk}", rr.Transform3D(translation=place))


def bridge(url: str, save: str | None) -> None:
    for event in events(url):
        match event.get("type"):
            case "hello":
                rr.init("hanoi-stream", spawn=not save)
                if save:
                    rr.save(save)
                # Where the steps are too large for a timeline, it counts from the first
                # one shown.
                origin = (
                    event["step"]
                    if (event["total"] or event["step"]) > LAST_TIME
                    else 0
                )
                step, every = event["step"], set(range(1, event["disks"] + 1))
                log_scene(event["disks"])
                rr.set_time("step", sequence=step - origin)
                log_places(event["pegs"], every)
            case "move":
                skipped, step = event["step"] > step + 1, event["step"]  # as with fps=N
                rr.set_time("step", sequence=step - origin)
                log_places(event["after"], every if skipped else {event["disk"]})
                rr.log(
                    "moves",
                    rr.TextLog(
                        "{step}: disk {disk} from {from} to {to}".format_map(event)
                    ),
                )
            case "error":
                sys.exit(f"error: {event['message']}")
            case "end":
                return
    sys.exit("error: the server shut down")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Show a hanoi-stream in Rerun.")
    parser.add_argument("url")
    parser.add_argument(
        "--save", metavar="FILE.rrd", help="write a file instead of opening the viewer"
    )
    arguments = parser.parse_args()
    try:
        bridge(arguments.url, arguments.save)
    except (OSError, WebSocketException) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
