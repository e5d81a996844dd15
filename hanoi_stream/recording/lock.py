"""One writer a file. The kernel drops the lock when its holder dies, so nothing is ever stale."""

import fcntl

import anyio

_ATTEMPTS, _PAUSE = 20, 0.025


async def lock(descriptor: int) -> bool:
    """Take the lock, retrying briefly, since a reader may be probing it. False if it is held."""
    for _ in range(_ATTEMPTS):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            await anyio.sleep(_PAUSE)
        else:
            return True
    return False


def is_locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(descriptor, fcntl.LOCK_UN)
    return False
