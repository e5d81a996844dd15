"""The subscribers of a live session pass the same steps, so they share the work."""

from collections import OrderedDict

from hanoi_stream.puzzle.spans import MoveSpan
from hanoi_stream.server.framing import WireFormat
from hanoi_stream.stream.subscriber import Subscriber, Update

_CACHE_BYTES = 32 * 2**20
_ENTRY_BYTES = 400  # what a key and its slot cost
_MOST_UPDATES = 256


class FrameCache:
    """Keeps the newest updates, and the frames that were used most recently."""

    def __init__(self, capacity: int = _CACHE_BYTES) -> None:
        self._frames: OrderedDict[object, bytes] = OrderedDict()
        self._free = capacity
        self._updates: OrderedDict[object, Update] = OrderedDict()

    def poll(self, subscriber: Subscriber, format: WireFormat, now: float) -> Update:
        """As `Subscriber.poll`, but shared among subscribers who are catching up.

        With a backlog, an update is a whole block, and time does not change that.
        """
        key = subscriber.hello.id, subscriber.cursor, format
        update = self._updates.get(key)
        if update and subscriber.has_latest_clock:
            return update
        update = subscriber.poll(now)
        if update.backlog:
            self._updates[key] = update
            if len(self._updates) > _MOST_UPDATES:
                self._updates.popitem(last=False)
        return update

    def frame_moves(self, run_id: str, block: MoveSpan, format: WireFormat) -> bytes:
        key = run_id, block.step, block.count, block.delay, format
        if key in self._frames:
            self._frames.move_to_end(key)
            return self._frames[key]
        frames = self._frames[key] = format.frame_moves(block)
        self._free -= len(frames) + _ENTRY_BYTES
        while self._free < 0:
            _, oldest = self._frames.popitem(last=False)
            self._free += len(oldest) + _ENTRY_BYTES
        return frames
