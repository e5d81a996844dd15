"""Show a hanoi-stream in Rerun: the tower in 3D, on a timeline of steps.

    pip install -r requirements.txt
    python bridge.py ws://127.0.0.1:8765/live/main
    python bridge.py 'ws://127.0.0.1:8765/solve?disks=6' --save six.rrd

The Python client reads the stream. If you copy this file, put subscribe.py beside it.
"""

import argparse
import colorsys
import sys
from pathlib import Path

import rerun as rr
from websockets import WebSocketException

sys.path.append(str(Path(__file__).resolve().parent.parent / "python"))
from subscribe import Event, StreamError, events

PEG_X = {"A": -2.2, "B": 0.0, "C": 2.2}
LAST_TIME = 2**63 - 1  # Rerun's timelines are signed
_GREY = (150, 145, 135)
_SOLID = rr.components.FillMode.Solid


def thickness(disks: int) -> float:
    return min(0.3, 3 / disks)


def log_scene(disks: int) -> None:
    """Log all that never changes, so that a move need log only one position."""
    rr.log("tower", rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)
    base = rr.Boxes3D(
        centers=[(0, 0, -0.05)],
        sizes=[(6.8, 2.4, 0.1)],
        colors=[_GREY],
        fill_mode=_SOLID,
    )
    rr.log("tower/base", base, static=True)
    for peg in PEG_X:
        _log_peg(peg, height=thickness(disks) * (disks + 1))
    for disk in range(1, disks + 1):
        _log_disk(disk, disks)


def _log_peg(peg: str, height: float) -> None:
    pole = rr.Cylinders3D(
        lengths=[height],
        radii=[0.05],
        centers=[(PEG_X[peg], 0, height / 2)],
        colors=[_GREY],
        fill_mode=_SOLID,
    )
    name = rr.Points3D([(PEG_X[peg], -1.2, 0)], labels=[peg], colors=[_GREY])
    rr.log(f"tower/pegs/{peg}", pole, static=True)
    rr.log(f"tower/names/{peg}", name, static=True)


def _log_disk(disk: int, disks: int) -> None:
    hue = 0.8 * (disk - 1) / disks
    colour = [round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.65, 0.95)]
    shape = rr.Cylinders3D(
        lengths=[0.95 * thickness(disks)],
        radii=[0.2 + 0.8 * disk / disks],
        colors=[colour],
        fill_mode=_SOLID,
    )
    rr.log(f"tower/disks/{disk}", shape, static=True)


def log_places(pegs: dict[str, list[int]], moved: set[int]) -> None:
    disks = sum(map(len, pegs.values()))
    for peg, stack in pegs.items():
        for level, disk in enumerate(stack):
            if disk in moved:
                place = PEG_X[peg], 0, (level + 0.5) * thickness(disks)
                rr.log(f"tower/disks/{disk}", rr.Transform3D(translation=place))


def _timeline_origin(hello: Event) -> int:
    """Return the timeline's zero: step 0, or the first shown if steps are too large."""
    if max(hello["step"], hello["total"] or 0) > LAST_TIME:
        return hello["step"]
    return 0


def _show(url: str, save: str | None) -> None:
    stream = events(url)
    hello = next(stream)
    rr.init("hanoi-stream", spawn=not save)
    if save:
        rr.save(save)

    origin = _timeline_origin(hello)
    step = hello["step"]
    every_disk = set(range(1, hello["disks"] + 1))
    log_scene(hello["disks"])
    rr.set_time("step", sequence=step - origin)
    log_places(hello["pegs"], every_disk)

    for event in stream:
        if event["type"] != "move":
            continue
        moved = {event["disk"]}
        if event["step"] > step + 1:
            moved = every_disk  # fps=N skips steps, so any disk may have moved
        step = event["step"]
        rr.set_time("step", sequence=step - origin)
        log_places(event["after"], moved)
        text = "{step}: disk {disk} from {from} to {to}".format_map(event)
        if event.get("undo"):
            text += " (undo)"
        rr.log("moves", rr.TextLog(text))


def bridge(url: str, save: str | None) -> None:
    """Follow the stream to its end, or exit with an error's message."""
    try:
        _show(url, save)
    except (StreamError, WebSocketException, ValueError) as error:
        sys.exit(f"error: {error}")
    except RuntimeError as error:
        # This is how Rerun says that it cannot write the file, or start its viewer.
        sys.exit(f"error: Rerun: {error}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Show a hanoi-stream in Rerun.")
    parser.add_argument("url")
    parser.add_argument(
        "--save", metavar="FILE.rrd", help="write a file instead of opening the viewer"
    )
    arguments = parser.parse_args()
    try:
        bridge(arguments.url, arguments.save)
    except KeyboardInterrupt:
        sys.exit(130)
