"""Builds a program and runs it, within limits, and leaving no process behind."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple

from hanoi_stream.errors import BadRequest, Unreadable, printable
from hanoi_stream.host.processes import process_family, scratch_folder
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.lists.pieces import BAD_BYTES
from hanoi_stream.puzzle.calls import MAX_SOURCE_BYTES
from hanoi_stream.sources.text import as_text
from hanoi_stream.tracing.analysis.failure import Failure, failure_of
from hanoi_stream.tracing.analysis.puzzles import judged
from hanoi_stream.tracing.analysis.result import Run, Trace
from hanoi_stream.tracing.analysis.sources import Source, as_one_text, numbered
from hanoi_stream.tracing.analysis.transcript import Transcript
from hanoi_stream.tracing.languages.job import Compiled, Job, Language

MAX_LINES = 300_000
MAX_CHARACTERS = 32 * 10**6
MAX_BYTES = 300 * 10**6
"""The most output, with the records in it."""

SUFFIXES = {
    ".py": "python",
    ".java": "java",
    ".c": "c",
    ".cpp": "cpp",
    ".cc": "cpp",
    ".cs": "csharp",
    ".js": "javascript",
    ".mjs": "javascript",
}
PASSED_ON = ("HANOI_WATCH", "PYTHONUTF8")
"""The variables that a sandbox must let through."""

_DECLARED_ENCODING = re.compile(rb"(?:.*\n)?#.*?coding[:=]\s*([-\w]+)")  # by Python
_USUAL_DISKS = 3
_POLL_SECONDS = 0.003
_LAST_WORDS = 2**13


class Invocation(NamedTuple):
    """A program, and how to run it.

    `confine` is given each command and the scratch folder, and returns what to run in
    its place. No source file is read from outside the folder `within`.
    """

    path: Path
    args: Sequence[str] = ()
    input: str = ""
    timeout: float = 30.0
    encoding: str | None = None
    call: str | None = None
    python: str | None = None
    cwd: Path | None = None
    confine: Callable[[list[str], Path], list[str]] | None = None
    within: Path | None = None


def trace_program(invocation: Invocation, options: PuzzleOptions) -> Trace:
    """Run a program and judge it. Raises BadRequest or Unreadable if it is none."""
    language = language_of(invocation.path)
    sources = _read_sources(invocation, language)
    found = _trace(invocation, language, sources, options)
    if found.has_idle_main:
        called = _trace(invocation, language, sources, options, skips_main=True)
        if called.moves:
            called.findings.report.assumed.insert(0, "its main starts no recursion")
            return called
    return found


def _trace(
    invocation: Invocation,
    language: Language,
    sources: Sequence[Source],
    options: PuzzleOptions,
    *,
    skips_main: bool = False,
) -> Trace:
    disks = options.disks or _USUAL_DISKS
    call = invocation.call and invocation.call.replace("{disks}", str(disks))
    run = Run(str(invocation.path), language.name, sources, Transcript(), call)
    with scratch_folder() as folder:
        runner = _Runner(invocation, folder)
        python = invocation.python or _active_python()
        job = Job(sources, folder, call, disks, python, runner.compile, skips_main)
        try:
            command, call = language.build(job)
        except Failure as failure:
            return judged(run._replace(failure=failure), options)
        run = run._replace(call=call, lacks_input=not (invocation.input or call))
        found = judged(runner.run(command, run), options)
        if found.may_move_containers:
            # Watching containers is slow, so only a program that needs it pays.
            watched = judged(runner.run(command, run, watch=True), options)
            found = watched if watched.moves else found
    return found


def language_of(path: Path) -> Language:
    """Raises BadRequest."""
    name = SUFFIXES.get(path.suffix.lower())
    if name is None:
        raise BadRequest(f"{path} must end in one of {', '.join(SUFFIXES)}")
    language: Language = import_module(
        f"hanoi_stream.tracing.languages.{name}"
    ).LANGUAGE
    return language


def _read_sources(invocation: Invocation, language: Language) -> list[Source]:
    main = invocation.path.absolute()
    texts = {main: _read_source(invocation.path, invocation.encoding)}

    def is_within(path: Path) -> bool:
        folder = invocation.within
        return folder is None or path.resolve().is_relative_to(folder)

    def read(path: Path) -> str:
        """Return no text for what cannot be read. A compiler may yet say so."""
        if path not in texts and is_within(path):
            try:
                texts[path] = _read_source(path, invocation.encoding)
            except Unreadable:
                texts[path] = ""
        return texts.get(path, "")

    sources = numbered(
        [
            Source(printable(os.path.relpath(path, main.parent)), str(path), read(path))
            for path in (main, *filter(is_within, language.needs(main, read)))
        ]
    )
    if len(as_one_text(sources).encode()) > MAX_SOURCE_BYTES:
        raise _too_large(invocation.path)
    return sources


def _read_source(path: Path, encoding: str | None) -> str:
    try:
        with path.open("rb") as file:
            declared = _DECLARED_ENCODING.match(file.peek())
            encoding = encoding or (declared[1].decode() if declared else None)
            with as_text(b"", file, encoding) as text:
                source = text.read(MAX_SOURCE_BYTES + 1).removeprefix("\ufeff")
                if BAD_BYTES in source or "\0" in source:
                    raise UnicodeError
    except OSError as error:
        why = f"cannot read {path}: {error.strerror}; check the path"
        raise Unreadable(why, "missing") from None
    except Unreadable as error:
        raise Unreadable(f"{path} is no source text: {error}", "encoding") from None
    if len(source) > MAX_SOURCE_BYTES:
        raise _too_large(path)
    return source


def _too_large(path: Path) -> Unreadable:
    why = f"{path} and its files are over the limit of {MAX_SOURCE_BYTES >> 10} KiB"
    return Unreadable(why, "too-large")


def _active_python() -> str:
    """Return the Python of the active virtual environment, or else our own."""
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        home = os.environ.get(variable)
        folders = (Path(home or "", each) for each in ("bin", "Scripts", "."))
        found = home and shutil.which("python", path=os.pathsep.join(map(str, folders)))
        if found:
            return found
    return sys.executable


class _Runner:
    """Runs the commands of one program. Each has the whole timeout."""

    def __init__(self, invocation: Invocation, folder: Path) -> None:
        self._invocation = invocation
        self._folder = folder
        typed = invocation.input.removesuffix("\n") + "\n" if invocation.input else ""
        self._typed = typed.encode(errors="replace")

    def compile(self, command: list[str]) -> Compiled:
        """Raises Failure if the compiler does not end."""
        output = bytearray()

        def keep(data: bytes) -> bool:
            output.extend(data[: 2**20 - len(output)])
            return True

        code, errors = self._execute(command, self._folder, {}, keep)
        if code is None:
            raise Failure("compile-error", f"did not compile within {self._timeout}")
        return Compiled(code == 0, output.decode(errors="replace") + errors)

    def run(self, command: list[str], run: Run, *, watch: bool = False) -> Run:
        """Return the run with what the program printed, and how it failed."""
        transcript, size = Transcript(), 0

        def is_within_limits() -> bool:
            is_short = transcript.characters <= MAX_CHARACTERS and size <= MAX_BYTES
            return is_short and transcript.lines <= MAX_LINES

        def take(data: bytes) -> bool:
            nonlocal size
            size += len(data)
            transcript.feed(data)
            return is_within_limits()

        variables = {"PYTHONUTF8": "1"} | ({"HANOI_WATCH": "1"} if watch else {})
        command = [*command, *self._invocation.args]
        try:
            code, errors = self._execute(command, self._invocation.cwd, variables, take)
        except Failure as error:
            return run._replace(failure=error)
        failure = failure_of(transcript, code, errors, bool(self._typed), run.sources)
        if not is_within_limits():
            limit = f"{MAX_LINES:,} lines or {MAX_CHARACTERS // 10**6} MB"
            why = f"was stopped at the limit of {limit}, so its output may be endless"
            failure = Failure("endless", why)
        elif code is None and not transcript.crash:
            why = f"may loop without end: it was stopped by {self._timeout}"
            failure = Failure("endless", why)
        return run._replace(transcript=transcript, failure=failure)

    @property
    def _timeout(self) -> str:
        return f"--timeout {self._invocation.timeout:g}"

    def _execute(
        self,
        command: list[str],
        cwd: Path | None,
        variables: dict[str, str],
        take: Callable[[bytes], bool],
    ) -> tuple[int | None, str]:
        """Return the exit code, or None if it was stopped, and the end of its errors.

        `take` is given its output, and returns whether more is wanted.
        """
        confine = self._invocation.confine
        command = confine(command, self._folder) if confine else command
        errors = bytearray()

        def keep_end(data: bytes) -> bool:
            errors[:] = (errors + data)[-_LAST_WORDS:]
            return True

        with ExitStack() as stack:
            # The readers end last, once killing the family has closed their pipes.
            readers = stack.enter_context(ThreadPoolExecutor(2))
            try:
                # Not in the scratch folder, where a program may have left a link.
                stdin = stack.enter_context(tempfile.TemporaryFile())
                stdin.write(self._typed)
                stdin.seek(0)
                pipe, env = subprocess.PIPE, os.environ | variables
                child = stack.enter_context(
                    process_family(command, stdin, pipe, pipe, cwd, env)
                )
            except OSError as error:
                why = f"cannot be run by {command[0]}: {error.strerror}"
                raise Failure("no-toolchain", why) from None
            assert child.stdout and child.stderr
            output = readers.submit(_pump, child.stdout, take)
            readers.submit(_pump, child.stderr, keep_end)
            deadline = time.monotonic() + self._invocation.timeout
            while child.poll() is None and time.monotonic() < deadline:
                if output.done() and not output.result():
                    break
                time.sleep(_POLL_SECONDS)
            code = child.poll()
        output.result()
        return code, errors.decode(errors="replace")


def _pump(stream: IO[bytes], take: Callable[[bytes], bool]) -> bool:
    """Pass on a pipe's bytes, and then no bytes. Return whether all were wanted."""
    with stream:
        while data := os.read(stream.fileno(), 2**20):
            if not take(data):
                return False
            if len(data) < 2**12:
                time.sleep(0.001)  # a few large reads cost less than many small ones
        return take(b"")
