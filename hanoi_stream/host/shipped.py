"""Files from beside the package that are shipped with it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def shipped(path: str) -> Path:
    """Return a file of the repository, which a wheel holds within the package."""
    in_wheel = _PACKAGE / path
    return in_wheel if in_wheel.exists() else _PACKAGE.parent / path
