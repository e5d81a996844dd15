"""Where the workbench finds Pyodide, which is Python for a browser."""

from collections.abc import Mapping
from pathlib import Path

from hanoi_stream.errors import BadRequest

VERSION = "314.0.8"
MAKERS_URL = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)

Pyodide = str | Mapping[str, bytes]
"""The URL of a folder, with a slash at its end, or else the files by their names."""


def find_pyodide(place: str | None) -> Pyodide:
    """Return what --pyodide names. Raises BadRequest."""
    if not place:
        return MAKERS_URL
    if place.lower().startswith(("http://", "https://")):
        return place.removesuffix("/") + "/"
    try:
        return {name: Path(place, name).read_bytes() for name in FILES}
    except OSError as error:
        raise BadRequest(
            f"cannot read {error.filename}: {error.strerror}; --pyodide takes a URL, "
            f"or the folder node_modules/pyodide after `npm install pyodide@{VERSION}`"
        ) from None
