"""The recordings in the server's folder, and nothing outside it."""

from contextlib import closing, suppress
from pathlib import Path

from hanoi_stream.errors import HanoiError, NotFound, short_repr
from hanoi_stream.recording.frames import Kind
from hanoi_stream.recording.reader import Recording
from hanoi_stream.wire.codec import Fields

SUFFIX = ".hanoi"


def open_recording(folder: Path, name: str) -> Recording:
    if (path := _inside(folder, name)) is None:
        raise NotFound(
            f"there is no recording {short_repr(name)}; /api/streams lists them"
        )
    return _open(path, name)


def list_recordings(folder: Path) -> list[Fields]:
    names = sorted(path.name.removesuffix(SUFFIX) for path in folder.glob(f"*{SUFFIX}"))
    return [_describe(path, name) for name in names if (path := _inside(folder, name))]


def _open(path: Path, name: str) -> Recording:
    return Recording(path, name=name + SUFFIX, follow=True)


def _describe(path: Path, name: str) -> Fields:
    try:
        with closing(_open(path, name)) as recording:
            hello = recording.hello
            status = "complete" if recording.last.kind == Kind.END else "unfinished"
            return {
                "name": name,
                "status": status,
                "disks": hello.disks,
                "first": hello.first,
                "total": hello.total,
            }
    except HanoiError:
        return {"name": name, "status": "damaged"}


def _inside(folder: Path, name: str) -> Path | None:
    if name and "/" not in name and name.isprintable():
        with suppress(OSError, RuntimeError):
            path = (folder / (name + SUFFIX)).resolve()
            if path.is_relative_to(folder.resolve()) and path.is_file():
                return path
    return None
