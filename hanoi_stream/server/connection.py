"""The one adapter over websockets' connection, and the only user of its private parts.

The library's `send` frames and writes one message at a time. Here, ready frames go
straight to the transport. tests/server/test_connection.py holds the library to what
this relies on: `paused`, `drain`, `send_data`, `data_received`, `process_event` and
`connection_lost`.
"""

import asyncio
import logging
import socket
from asyncio import BaseTransport
from contextlib import suppress

import anyio
from websockets import ConnectionClosed, Frame, Request, Response, ServerProtocol
from websockets.asyncio.connection import Connection as LibraryConnection
from websockets.frames import DATA_OPCODES
from websockets.protocol import Event, State

from hanoi_stream.host.sockets import drop_unsent, limit_unsent, unacknowledged_bytes

MAX_REQUEST_BYTES = 2**16
_PING = b"\x89\x00"
_MOST_UNPARSED = 2**16
_MOST_UNSENT = 4 * 2**20
_KERNEL_UNSENT = 2**18  # a stalled reader would otherwise pin megabytes there

# The library logs each request line, token included, and a traceback for a port scan.
_SILENT = logging.Logger("websockets", logging.CRITICAL)


class Gone(Exception):
    """The peer has left."""


class Connection(LibraryConnection):
    """One peer's socket.

    `scope` is cancelled when the peer is gone, and `written` counts bytes.
    """

    protocol: ServerProtocol

    def __init__(self) -> None:
        protocol = ServerProtocol(max_size=MAX_REQUEST_BYTES, logger=_SILENT)
        super().__init__(
            protocol, ping_interval=None, close_timeout=None, max_queue=None
        )
        self.scope = anyio.CancelScope()
        self.written = 0
        self._socket: socket.socket | None = None
        self._request = self.loop.create_future()
        self._keeps_messages = False
        self.waiting_messages = 0
        self._unparsed = bytearray()
        self._input = asyncio.Event()

    # Called by the event loop and the library

    def connection_made(self, transport: BaseTransport) -> None:
        super().connection_made(transport)
        self._socket = transport.get_extra_info("socket")
        if self._socket:
            limit_unsent(self._socket, _KERNEL_UNSENT)

    def connection_lost(self, exc: Exception | None) -> None:
        self._unparsed.clear()  # the library parses nothing after this
        super().connection_lost(exc)
        self.scope.cancel()

    def data_received(self, data: bytes) -> None:
        is_closing = not (self.is_open or self._unparsed)
        if is_closing or not self._keeps_messages:
            super().data_received(data)
            return
        self._unparsed += data
        self._input.set()
        if len(self._unparsed) > _MOST_UNPARSED:
            self.transport.pause_reading()

    def eof_received(self) -> None:
        self._unparsed.clear()  # nobody is left to answer
        super().eof_received()
        drop_unsent(self.transport)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Request):
            if not self._request.done():
                self._request.set_result(event)
        elif not isinstance(event, Frame):
            pass  # only a client gets a response
        elif self.transport.get_write_buffer_size() > _MOST_UNSENT:
            self.abort()  # the library answers each ping, even if nobody reads that
        elif event.opcode not in DATA_OPCODES:
            super().process_event(event)
        elif self._keeps_messages:
            super().process_event(event)
            self.waiting_messages += event.fin

    # The handshake

    async def receive_request(self) -> Request:
        request: Request = await self._request
        return request

    def accept(self, request: Request, *, keep_messages: bool) -> bool:
        """Answer a WebSocket handshake. Returns False if it was a faulty one.

        Messages that nobody reads would keep the peer's close frame from being seen,
        so they are dropped unless `keep_messages` is set.
        """
        self._keeps_messages = keep_messages
        self.respond(self.protocol.accept(request))
        return self.is_open

    def respond(self, response: Response) -> None:
        """Send an HTTP response. Raises Gone."""
        if self.protocol.state is not State.CONNECTING or self.protocol.eof_sent:
            raise Gone
        self.protocol.send_response(response)
        self.send_data()

    # Reading, if messages are kept

    @property
    def unparsed(self) -> int:
        return len(self._unparsed)

    async def wait_for_input(self) -> None:
        """Wait for bytes from the peer. Raises Gone once it has closed."""
        while not self._unparsed:
            if self.protocol.close_rcvd or self.protocol.parser_exc:
                raise Gone
            self._input.clear()
            await self._input.wait()

    def parse(self, size: int) -> None:
        """Hand so many bytes to the library, which adds to `waiting_messages`."""
        data = bytes(self._unparsed[:size])
        del self._unparsed[:size]
        super().data_received(data)
        if not self._unparsed:
            self.transport.resume_reading()

    async def take_messages(self) -> list[str | bytes]:
        count, self.waiting_messages = self.waiting_messages, 0
        return [await self.recv() for _ in range(count)]

    # Writing

    @property
    def peer(self) -> str:
        if not self.remote_address:
            return "a client"
        return str(self.remote_address[0])

    @property
    def is_open(self) -> bool:
        return self.protocol.state is State.OPEN

    @property
    def has_room(self) -> bool:
        if self.paused or self.protocol.state is not State.OPEN:
            return False
        return not self.transport.is_closing()

    @property
    def unsent(self) -> int:
        """Written bytes that have not reached the peer, in the kernel's queue too."""
        assert self._socket
        buffered = self.transport.get_write_buffer_size()
        return buffered + unacknowledged_bytes(self._socket)

    def offer(self, frames: bytes) -> bool:
        """Write whole frames, unless the peer is behind or gone."""
        if not self.has_room:
            return False
        self.transport.write(frames)
        self.written += len(frames)
        return True

    def offer_ping(self) -> None:
        self.offer(_PING)

    async def wait_for_room(self) -> None:
        """Wait until the peer has taken what was written. Raises Gone."""
        try:
            while self.paused:
                await self.drain()
        except OSError:
            raise Gone from None
        if not self.has_room:
            raise Gone

    async def write(self, frames: bytes) -> None:
        """Write bytes to the peer. Raises Gone."""
        while not self.offer(frames):
            await self.wait_for_room()

    async def write_http(self, data: bytes) -> None:
        """Write part of an HTTP response, and wait for room. Raises Gone."""
        if self.transport.is_closing():
            raise Gone
        self.transport.write(data)
        self.written += len(data)
        try:
            await self.drain()
        except OSError:
            raise Gone from None

    async def hang_up(self, code: int) -> None:
        """Close, behind whatever is still on its way. The watchdog bounds the wait."""
        with suppress(ConnectionClosed):
            await self.close(code)

    def abort(self) -> None:
        # asyncio fails to abort a transport that has closed after its last write.
        if self._socket and not self.connection_lost_waiter.done():
            self.transport.abort()
