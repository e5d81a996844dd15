"""How a server is run."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from hanoi_stream.exports.pyodide import MAKERS_URL, Pyodide


def make_token() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Settings:
    folder: Path
    pyodide: Pyodide = field(default=MAKERS_URL, repr=False)
    host: str = "127.0.0.1"
    port: int = 8765
    record: bool = False
    token: str = field(default_factory=make_token, repr=False)
    view_token: str | None = field(default=None, repr=False)
    allowed_origins: tuple[str, ...] = ()
    tls: tuple[Path, Path] | None = None
    max_clients: int | None = None
    players: int = 0
    stall_timeout: float = 60.0
    handshake_timeout: float = 10.0
