"""The server's own recorder: one file for each run of each session."""

import logging
import time
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from hanoi_stream.errors import Exists, HanoiError
from hanoi_stream.live.session import Session
from hanoi_stream.recording.recorder import write_recording
from hanoi_stream.server.folder import SUFFIX
from hanoi_stream.stream.source import Subscription

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5.0


def recording_path(folder: Path, session: Session) -> Path:
    """It follows from the run alone, so a restarted server goes on in the same file."""
    created = time.strftime("%Y%m%d-%H%M%S", time.gmtime(session.timeline.created))
    return folder / f"{session.name}-{created}-{session.timeline.id[:6]}{SUFFIX}"


class Archive:
    def __init__(self, folder: Path, tasks: TaskGroup) -> None:
        self._folder, self._tasks = folder, tasks
        self._written: dict[Session, int] = {}
        self._failures: dict[Session, str] = {}

    def start(self, session: Session) -> None:
        self._written[session] = session.timeline.first
        self._tasks.start_soon(self._record, session)

    def lags(self) -> dict[str, int]:
        return {
            session.name: max(0, session.present() - step)
            for session, step in self._written.items()
        }

    def problems(self) -> list[str]:
        return sorted(set(self._failures.values()))

    async def catch_up(self) -> None:
        """Return when every working recorder has all that is due."""
        while any(
            s.present() > step
            for s, step in self._written.items()
            if s not in self._failures
        ):
            await anyio.sleep(0.01)

    async def _record(self, session: Session) -> None:
        path = recording_path(self._folder, session)
        failed_at = None

        def progress(done: int, total: int | None) -> None:
            self._written[session] = session.timeline.first + done
            if failed_at is not None and self._written[session] > failed_at:
                self._failures.pop(session, None)

        log.info("recording session %s to %s", session.name, path)
        while not session.gone:
            try:
                await write_recording(
                    session, Subscription(), path, resume=True, progress=progress
                )
                break
            except HanoiError as error:
                if session.gone:
                    break
                if session not in self._failures:
                    log.error(
                        "recording session %s failed, and will be retried: %s",
                        session.name,
                        error,
                    )
                # The health check is open to all, so it names neither the session nor the file.
                cause = getattr(error.__cause__, "strerror", None) or error.code
                cause = (
                    "another recorder holds the file"
                    if isinstance(error, Exists)
                    else cause
                )
                self._failures[session], failed_at = (
                    f"recording failed: {cause}",
                    self._written[session],
                )
            await anyio.sleep(_RETRY_SECONDS)
        del self._written[session]
        self._failures.pop(session, None)
