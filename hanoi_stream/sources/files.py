"""A file as a track."""

from pathlib import Path

from hanoi_stream.errors import Damaged, NotFound, Unreadable
from hanoi_stream.live.timeline import Broadcast
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.recording.reader import Recording
from hanoi_stream.stream.track import Track


def open_file(path: Path) -> Track:
    """Raises Unreadable or Damaged."""
    return Recording(path)


def open_broadcast(broadcast: Broadcast, puzzle: Puzzle) -> Track:
    """Open a stored session's file again. Subscribers see these errors, so they name no folder."""
    path = Path(broadcast.path)
    try:
        track = open_file(path)
    except (Unreadable, Damaged):
        raise NotFound(f"this session plays {path.name}, which cannot be read any more") from None
    if track.hello.id != broadcast.id:
        track.close()
        raise NotFound(f"this session plays {path.name}, which holds another run now")
    return track
