"""Running a program under its tracer, within limits, and leaving no process behind.

The program's input and output are files, not pipes. So it can never block on them, and
neither can we if it leaves a process that holds them open.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import decode_source
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hanoi_stream.errors import BadRequest, Unreadable, printable
from hanoi_stream.host.processes import process_family
from hanoi_stream.lists.options import PuzzleOptions
from hanoi_stream.puzzle.calls import MAX_SOURCE_BYTES, Program
from hanoi_stream.sources.text import as_text
from hanoi_stream.tracing.analysis.judging import Trace, judged
from hanoi_stream.tracing.analysis.transcript import Transcript

MAX_LINES = 300_000
MAX_BYTES = 100 * 10**6

_LANGUAGES = {".py": "python", ".java": "java"}
_TRACERS = Path(__file__).with_name("languages")
_POLL_SECONDS = 0.005
_LONGEST_MESSAGE = 300
_RECURSION_ADVICE = "check the base case, and that each call has one disk fewer"
_NO_JDK = "tracing Java needs a JDK, version 11 or newer, with `java` on the PATH"


class Invocation(NamedTuple):
    """`encoding` is that of a Java file. A Python file states its own."""

    path: Path
    args: Sequence[str] = ()
    input: str = ""
    timeout: float = 30.0
    encoding: str | None = None


def read_program(invocation: Invocation) -> Program:
    """Raises BadRequest or Unreadable."""
    path = invocation.path
    language = _LANGUAGES.get(path.suffix.lower())
    if language is None:
        raise BadRequest(f"{path} is no .py or .java file; name one")
    try:
        with path.open("rb") as file:
            source = _read_source(file, language, invocation.encoding)
    except OSError as error:
        raise Unreadable(
            f"cannot read {path}: {error.strerror}; check the path"
        ) from None
    except (Unreadable, SyntaxError, UnicodeError) as error:
        raise Unreadable(f"{path} is no source text: {error}") from None
    if len(source.encode()) > MAX_SOURCE_BYTES:
        raise Unreadable(f"{path} is over the limit of {MAX_SOURCE_BYTES >> 10} KiB")
    return Program(printable(path.name), language, source)


def run(invocation: Invocation, program: Program) -> tuple[Transcript, str | None]:
    """What the program printed, and how it failed, if it did."""
    transcript = Transcript()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        command = _command(invocation, program, folder)
        if command is None:
            failure: str | None = _NO_JDK
        else:
            failure = _supervise(command, invocation, folder, transcript)
        transcript.finish(_read_output(folder / "stdout"))
    if failure and transcript.is_hungry and "--input" not in failure:
        failure += "; it had run out of input, which --input gives"
    return transcript, failure and printable(failure)


def _read_source(file: BufferedReader, language: str, encoding: str | None) -> str:
    most = 4 * MAX_SOURCE_BYTES + 4
    if language == "python":
        return decode_source(file.read(most))
    with as_text(b"", file, encoding) as text:
        return text.read(most).removeprefix("\ufeff")


def _command(
    invocation: Invocation, program: Program, folder: Path
) -> list[str] | None:
    records = str(folder / "records")
    if program.language == "python":
        tracer = str(_TRACERS / "python_tracer.py")
        return [
            sys.executable,
            "-P",
            tracer,
            records,
            str(invocation.path),
            *invocation.args,
        ]
    java = shutil.which("java")
    if java is None:
        return None
    source = folder / "source"
    source.write_bytes(program.source.encode())
    name = re.sub(r"\W", "_", invocation.path.stem, flags=re.ASCII) + ".java"
    quick_start = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"
    tracer = str(_TRACERS / "Tracer.java")
    options = *quick_start, "-Dfile.encoding=UTF-8"
    return [java, *options, tracer, records, str(source), name, *invocation.args]


def _supervise(
    command: list[str], invocation: Invocation, folder: Path, transcript: Transcript
) -> str | None:
    typed = invocation.input.removesuffix("\n") + "\n" if invocation.input else ""
    (folder / "stdin").write_bytes(typed.encode(errors="replace"))
    with ExitStack() as files:
        stdin = files.enter_context((folder / "stdin").open("rb"))
        records, stdout, stderr = (
            files.enter_context((folder / name).open("w+b"))
            for name in ("records", "stdout", "stderr")
        )
        with process_family(command, stdin, stdout, stderr) as child:
            stop = _watch(
                child, invocation.timeout, (records, stdout, stderr), transcript
            )
        _read_records(records, transcript)
    last_words = _read_output(folder / "stderr").strip().rpartition("\n")[2]
    return (
        _describe_crash(transcript)
        or stop
        or _describe_exit(child, transcript, last_words)
    )


def _watch(
    child: "subprocess.Popen[bytes]",
    timeout: float,
    outputs: Sequence[BinaryIO],
    transcript: Transcript,
) -> str | None:
    """Read the records while the program runs. Returns why it must stop, if it must."""
    deadline = time.monotonic() + timeout
    while True:
        has_ended = child.poll() is not None
        _read_records(outputs[0], transcript)
        size = sum(os.fstat(file.fileno()).st_size for file in outputs)
        if transcript.lines > MAX_LINES or size > MAX_BYTES:
            return (
                f"its output may be endless: it was stopped at the limit of "
                f"{MAX_LINES:,} lines or {MAX_BYTES // 10**6} MB"
            )
        if has_ended:
            return None
        if time.monotonic() > deadline:
            return f"it may loop without end: it was stopped by --timeout {timeout:g}"
        time.sleep(_POLL_SECONDS)


def _read_records(file: BinaryIO, transcript: Transcript) -> None:
    """All whole lines so far, up to the limits."""
    while transcript.lines <= MAX_LINES and file.tell() <= MAX_BYTES:
        line = file.readline(MAX_BYTES)
        if not line.endswith(b"\n"):
            file.seek(-len(line), os.SEEK_CUR)
            return
        transcript.add(line)


def _read_output(path: Path) -> str:
    if not path.exists():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return "".join(islice(file.readlines(MAX_BYTES), MAX_LINES))


def _describe_crash(transcript: Transcript) -> str | None:
    if transcript.crash is None:
        return None
    kind, line, text = transcript.crash
    where, text = f"line {line}" if line else "it", text[:_LONGEST_MESSAGE]
    if kind == "compile":
        return f"{where} does not compile: {text}"
    if kind == "recursion":
        name = text.partition(":")[0]
        return f"{where} is in an endless recursion ({name}); {_RECURSION_ADVICE}"
    if kind == "input":
        return f"{where} waits for input; give that with --input"
    return f"{where} raised {text}"


def _describe_exit(
    child: "subprocess.Popen[bytes]", transcript: Transcript, last_words: str
) -> str | None:
    detail = f" ({last_words[:_LONGEST_MESSAGE]})" if last_words else ""
    if not transcript.has_begun:
        return f"{_NO_JDK}{detail}"
    if child.returncode:
        return f"it ended with exit code {child.returncode}{detail}"
    return None


def trace_program(invocation: Invocation, options: PuzzleOptions) -> Trace:
    """Raises BadRequest or Unreadable if the file is no program at all."""
    program = read_program(invocation)
    return judged(str(invocation.path), program, *run(invocation, program), options)
