"""How a program failed to build, or to run."""

from typing import Literal

Problem = Literal[
    "compile-error", "crash", "endless", "needs-input", "no-entry", "no-toolchain"
]


class Failure(Exception):
    """The message goes on from "line 3" or, where `line` is 0, from "it"."""

    def __init__(self, problem: Problem, message: str, line: int = 0) -> None:
        super().__init__(problem, message, line)
        self.problem = problem
        self.message = message
        self.line = line
