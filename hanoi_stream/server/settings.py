"""How a server is run, and the session that it starts with."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from hanoi_stream.live.timeline import Broadcast
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import MoveLog


@dataclass(frozen=True)
class Settings:
    folder: Path
    host: str = "127.0.0.1"
    port: int = 8765
    record: bool = False
    token: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    view_token: str | None = field(default=None, repr=False)
    allowed_origins: tuple[str, ...] = ()
    tls: tuple[Path, Path] | None = None
    max_clients: int | None = None
    stall_timeout: float = 60.0


@dataclass(frozen=True)
class Launch:
    """`named` is false where the track is only the default, so that `resume` accepts any stored puzzle."""

    name: str
    track: MoveLog
    rate: float
    window: Subscription = field(default_factory=Subscription)
    broadcast: Broadcast | None = None
    paused: bool = False
    resume: bool = False
    named: bool = True
