"""The one adapter over websockets' connection, and the only code that touches its private parts.

The library's `send` frames and writes one message at a time. Here, ready frames go straight to
the transport. A contract test holds the library to what this relies on: `transport`, `paused`,
`drain`, `process_event` and `connection_lost`.
"""

import fcntl
import socket
import struct
import termios
from asyncio import BaseTransport
from contextlib import suppress

import anyio
from websockets import ConnectionClosed, Frame
from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES
from websockets.protocol import Event, State

_PING = b"\x89\x00"
_MOST_UNSENT = 4 * 2**20
_KERNEL_UNSENT = (
    2**18
)  # a stalled reader would otherwise pin megabytes of kernel memory


class Gone(Exception):
    """The peer has left."""


class Connection(ServerConnection):
    listening = False
    """Only then are the peer's messages kept. Unread ones would keep its close frame from being seen."""

    scope: anyio.CancelScope | None = None
    """Cancelled when the peer is gone."""

    _written = _taken = _written_when_checked = 0
    _stuck_since: float | None = None

    def connection_made(self, transport: BaseTransport) -> None:
        super().connection_made(transport)
        with suppress(OSError, AttributeError):
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _KERNEL_UNSENT)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self.scope:
            self.scope.cancel()

    def process_event(self, event: Event) -> None:
        if self.transport.get_write_buffer_size() > _MOST_UNSENT:
            self.abort()  # the library answers every ping, even if nobody reads the answers
        elif (
            self.listening
            or not isinstance(event, Frame)
            or event.opcode not in DATA_OPCODES
        ):
            super().process_event(event)

    @property
    def peer(self) -> str:
        return str(self.remote_address[0]) if self.remote_address else "a client"

    @property
    def descriptor(self) -> int:
        """-1 once the socket is closed."""
        raw = self.transport.get_extra_info("socket")
        return int(raw.fileno()) if raw else -1

    @property
    def was_written_to(self) -> bool:
        return self._written > 0

    @property
    def has_room(self) -> bool:
        return (
            not self.paused
            and self.protocol.state is State.OPEN
            and not self.transport.is_closing()
        )

    def offer(self, frames: bytes) -> bool:
        """Write whole frames, unless the peer is behind or gone. Nothing is awaited after the check."""
        if not self.has_room:
            return False
        self.transport.write(frames)
        self._written += len(frames)
        return True

    async def room(self) -> None:
        """Wait until the peer has taken what was written. Raises Gone."""
        try:
            while self.paused:
                await self.drain()
        except OSError:
            raise Gone from None
        if not self.has_room:
            raise Gone

    async def write(self, frames: bytes) -> None:
        while not self.offer(frames):
            await self.room()

    async def hang_up(self, code: int) -> None:
        """Close, behind whatever is still on its way. `stalled_for` bounds the wait, not a timeout."""
        with suppress(ConnectionClosed):
            await self.close(code)

    def abort(self) -> None:
        self.transport.abort()

    def stalled_for(self, now: float) -> float:
        """Seconds for which the peer has taken nothing that it owes. Pings a quiet one, for the proxies.

        The library's keepalive cannot tell: its ping waits behind the data, so it never drops a
        stalled reader and does drop a slow one.
        """
        backlog = self.transport.get_write_buffer_size() + self._unacknowledged()
        taken, self._taken = self._taken, self._written - backlog
        closing = self.protocol.state is not State.OPEN
        if not (backlog or closing):
            self._stuck_since = None
            if self._written == self._written_when_checked:
                self.offer(_PING)
        elif self._taken > taken or self._stuck_since is None:
            self._stuck_since = now
        self._written_when_checked = self._written
        return 0.0 if self._stuck_since is None else now - self._stuck_since

    def _unacknowledged(self) -> int:
        """Bytes in the kernel's send queue, whose size hides a slow reader's progress. Linux only."""
        with suppress(OSError, ValueError, AttributeError):
            return int(
                struct.unpack(
                    "i", fcntl.ioctl(self.descriptor, termios.TIOCOUTQ, bytes(4))
                )[0]
            )
        return 0
