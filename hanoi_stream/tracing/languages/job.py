"""What a language is given to build a traced program, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hanoi_stream.tracing.analysis.sources import Source


class Compiled(NamedTuple):
    """A finished compiler, with its standard output and error as one text."""

    is_ok: bool
    output: str


@dataclass(frozen=True)
class Job:
    """One program to build. The file that the user named is the first of `sources`.

    - `folder` is an empty scratch folder. Nothing else may be written to.
    - `call` is an expression to run in place of the main. Without one, a program that
      has no main gets the evident call for `disks`, as does any with `skips_main`.
    - `run` runs a compiler in that folder, within the limits and any sandbox.
    """

    sources: Sequence[Source]
    folder: Path
    call: str | None
    disks: int
    python: str
    run: Callable[[list[str]], Compiled]
    skips_main: bool = False


class Build(NamedTuple):
    """The `command` that runs the program, and the `call` that stands for its main."""

    command: list[str]
    call: str | None = None


class Language(NamedTuple):
    """A language that can be traced.

    `needs(main, read)` returns the other files that a program uses, of those beside
    it or below. `read` gives a file's text. `build` raises Failure.
    """

    name: str
    suffixes: tuple[str, ...]
    needs: Callable[[Path, Callable[[Path], str]], list[Path]]
    build: Callable[[Job], Build]
