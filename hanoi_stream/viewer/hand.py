"""Playing by hand in the terminal: what a key means, and what the screen says."""

from rich.text import Text

from hanoi_stream.puzzle.position import format_position, tower_peg
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.stream.game_log import GameLog
from hanoi_stream.viewer.picture import board
from hanoi_stream.wire.plays import Play
from hanoi_stream.words import counted


class Hand:
    """`lifted` is the peg whose top disk is picked up. `remark` answers a key."""

    def __init__(self, log: GameLog) -> None:
        self.lifted: str | None = None
        self.remark = Text()
        self._log = log

    def touch(self, peg: str) -> Play | None:
        """Pick a disk up, or put it down, which is a move."""
        source, self.lifted, self.remark = self.lifted, None, Text()
        if source == peg:
            return None
        if source:
            return Play("move", source, peg)
        if self._log.state.pegs[peg]:
            self.lifted = peg
        else:
            self.complain(f"peg {peg} is empty")
        return None

    def drop(self) -> None:
        self.lifted, self.remark = None, Text()

    def ask_hint(self) -> None:
        self.drop()
        hint = self._log.hint()
        if hint:
            self.remark = Text(f"Hint: move {hint}.", "bold")

    def complain(self, why: str) -> None:
        self.remark = Text(f"{why[0].upper()}{why[1:]}.", "bold red")

    def picture(self, width: int, height: int) -> list[Text]:
        pegs = self._log.state.pegs
        disk = pegs[self.lifted][-1] if self.lifted else None
        lines = board(pegs, disk, width, height - 1)
        return [Text()] * ((height - len(lines)) // 2) + lines

    def status(self) -> Text:
        state = self._log.state
        if not state.remaining:
            return Text(summary(self._log), "bold green")
        task = f"{_describe_goal(self._log)} Press A, B or C to pick a disk up."
        if self.lifted:
            disk = state.pegs[self.lifted][-1]
            task = f"Disk {disk} is in your hand. Press the peg to put it on."
        moves = counted(state.step, "move")
        return Text(f"{task}\n{moves} so far; the fewest is {_fewest(self._log):,}.")


def summary(log: GameLog) -> str:
    state = log.state
    moves, waste = counted(state.step, "move"), state.first_wasteful
    if state.remaining:
        text = f"Stopped after {moves}; {state.remaining:,} more would reach the goal."
    elif waste:
        text = f"Solved in {moves}; the fewest is {_fewest(log):,}."
    else:
        text = f"Solved in {moves}, the fewest possible."
    if waste:
        text += f"\nMove {waste.step:,} was the first wasted one; {waste.advice}."
    return text


def _fewest(log: GameLog) -> int:
    return solution_of(log.hello.puzzle).total


def _describe_goal(log: GameLog) -> str:
    peg = tower_peg(log.hello.goal)
    if peg:
        return f"Bring all disks to {peg}."
    return f"The goal is {format_position(log.hello.goal)}."
