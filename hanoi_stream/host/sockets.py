"""Sockets: what the kernel still holds for a peer, and why a connection failed."""

import socket
import struct
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import Transport

if sys.platform == "linux":
    import fcntl
    import termios


def limit_unsent(sock: socket.socket, size: int) -> None:
    """Keep the kernel from queueing more than `size` unsent bytes, where it can."""
    if sys.platform != "win32":
        with suppress(OSError, AttributeError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, size)


def drop_unsent(transport: "Transport") -> None:
    """Give up the bytes that still wait for a peer who has hung up.

    On POSIX, asyncio would write them, and then close the transport in such a way that
    any later `abort` raises AttributeError. TLS transports do not have this fault.
    """
    is_tls = not transport.can_write_eof()
    if not is_tls and transport.get_write_buffer_size():
        transport.abort()


def unacknowledged_bytes(sock: socket.socket) -> int:
    """What the kernel still holds for the peer. Only Linux tells; elsewhere it is 0."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            answer = fcntl.ioctl(sock, termios.TIOCOUTQ, bytes(4))
            return int(struct.unpack("i", answer)[0])
    return 0


def describe_socket_error(error: OSError) -> str | None:
    """Return an error's cause in a few words. asyncio names only the address."""
    if isinstance(error, ConnectionRefusedError):
        return "Connection refused"
    if isinstance(error, ConnectionError):
        return "Connection reset"
    if isinstance(error, TimeoutError):
        return "timed out"
    return error.strerror
