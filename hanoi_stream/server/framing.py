"""Events as WebSocket frames. A server's frames are not masked, so the same bytes serve everybody."""

import struct
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hanoi_stream.puzzle.solver import Solution
from hanoi_stream.wire.codec import Fields, pack, to_json
from hanoi_stream.wire.events import move_fields
from hanoi_stream.wire.runs import Run, pieces

MAX_MESSAGE = 512 * 2**10
_CACHE_BYTES = 32 * 2**20
_ENTRY_BYTES = 400  # what a key and its slot cost
_SLOW_PIECE = 64  # moves that are encoded one by one in about a millisecond
_TEXT, _BINARY = 0x81, 0x82


class WireFormat(NamedTuple):
    """How a subscriber wants its moves. `stack` is the solve whose calls go with them."""

    json: bool = False
    batch: int = 1
    stack: Solution | None = None

    def pieces(self, run: Run) -> Iterator[Run]:
        """The run, cut into pieces that are each quick to frame."""
        for block in run.blocks():
            if self.json or self.stack:
                yield from pieces(block, _SLOW_PIECE)
            else:
                yield block

    def event(self, fields: Fields) -> bytes:
        payload = self._payload(fields)
        return self._header(len(payload)) + payload

    def moves(self, piece: Run) -> bytes:
        if self.json or self.stack:
            calls = self.stack.calls_behind if self.stack else lambda move: None
            return self._batches(
                [
                    self._payload(move_fields(move, calls(move)))
                    for move in piece.moves()
                ]
            )
        data = piece.encoded()
        width = len(data) // piece.count
        size = width * min(self.batch, MAX_MESSAGE // width)
        count, rest = divmod(len(data), size)
        whole = self._header(size).join(
            (b"", *_splitter(size, count).unpack_from(data))
        )
        return whole + self._header(rest) + data[-rest:] if rest else whole

    def _batches(self, payloads: Sequence[bytes]) -> bytes:
        count = min(self.batch, MAX_MESSAGE // (max(map(len, payloads)) + 1))
        between = b"\n" if self.json else b""
        messages = (
            between.join(payloads[at : at + count])
            for at in range(0, len(payloads), count)
        )
        return b"".join(self._header(len(message)) + message for message in messages)

    def _payload(self, fields: Fields) -> bytes:
        return to_json(fields).encode() if self.json else pack(fields)

    def _header(self, length: int) -> bytes:
        kind = _TEXT if self.json else _BINARY
        if length < 126:
            return bytes([kind, length])
        if length < 2**16:
            return struct.pack(">BBH", kind, 126, length)
        return struct.pack(">BBQ", kind, 127, length)


@lru_cache(maxsize=64)
def _splitter(size: int, count: int) -> struct.Struct:
    return struct.Struct(f"{size}s" * count)


class FrameCache:
    """Frames that the subscribers of live sessions share. The least recently used go first."""

    def __init__(self, capacity: int = _CACHE_BYTES) -> None:
        self._frames: OrderedDict[tuple[str, int, int, float, WireFormat], bytes] = (
            OrderedDict()
        )
        self._free = capacity

    def moves(self, run_id: str, piece: Run, shape: WireFormat) -> bytes:
        key = run_id, piece.step, piece.count, piece.delay, shape
        if (frames := self._frames.get(key)) is not None:
            self._frames.move_to_end(key)
            return frames
        frames = self._frames[key] = shape.moves(piece)
        self._free -= len(frames) + _ENTRY_BYTES
        while self._free < 0:
            self._free += len(self._frames.popitem(last=False)[1]) + _ENTRY_BYTES
        return frames
