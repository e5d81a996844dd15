"""Each part of the screen, as a function of the player and the room that there is."""

from rich.text import Text

from hanoi_stream.errors import Unavailable, printable
from hanoi_stream.puzzle.rules import Action
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.viewer.picture import before_and_after, board, call_lines
from hanoi_stream.viewer.player import Player

_ENDINGS = {
    "solved": "Solved.",
    "limit": "That was the last move asked for.",
    "stopped": "The moves stop here, short of the goal.",
    "unfinished": "The recording was cut off here.",
}


def heading(player: Player, width: int, height: int) -> list[Text]:
    state = Text(f" {_state(player)} ", "bold reverse")
    title = Text(f" {printable(player.title)}", "bold")
    title.truncate(max(1, width - len(state) - 1), overflow="ellipsis", pad=True)
    return [Text(" ").join([title, state])]


def pegs(player: Player, width: int, height: int) -> list[Text]:
    move = player.move
    if player.hello is None:
        return []
    if move and player.still:
        lines = before_and_after(move, width, height - 1)
    else:
        lines = board(player.pegs, move.disk if move else None, width, height - 1)
    lines += [Text()] * (len(lines) + 2 < height) + [_caption(player, width)]
    return [Text()] * ((height - len(lines) + 1) // 2) + lines


def _caption(player: Player, width: int) -> Text:
    if move := player.move:
        words = f"Move {move.step:,}: {Action(move.disk, move.source, move.target)}"
        line = Text(
            words + " (wasteful)" * move.wasteful,
            "bold yellow" if move.wasteful else "bold",
        )
    else:
        line = Text(str(player.hello.puzzle) if player.hello else "", "bold")
    line.align("center", width)
    return line


def calls(player: Player, width: int, height: int) -> list[Text]:
    if not (player.hello and player.move):
        return [Text("  The calls open with the first move.", "dim")]
    if stack := solution_of(player.hello.puzzle).calls_behind(player.move):
        return call_lines(stack, width, height)
    return [Text("  This move is not the shortest solve's.", "dim")]


def notices(player: Player) -> list[Text]:
    lines = []
    if player.replaced:
        lines.append(Text("The stream was replaced; this is the new one.", "yellow"))
    if waste := player.hello and player.hello.first_wasteful:
        lines.append(
            Text(
                f"Move {waste.step:,} is the first wasteful one; {waste.advice}.",
                "yellow",
            )
        )
    if trouble := player.trouble:
        lost = isinstance(trouble, Unavailable)
        lines.append(
            Text(
                f"Connection lost; trying again: {trouble}" if lost else str(trouble),
                "bold red",
            )
        )
    elif (end := player.end) and end.reason == "illegal":
        lines.append(Text(f"Illegal: {end.message}", "bold red"))
    elif end:
        lines.append(
            Text(
                _ENDINGS.get(end.reason, end.reason),
                "bold green" * (end.reason == "solved"),
            )
        )
    return lines


def progress(player: Player, width: int, height: int) -> list[Text]:
    if not (hello := player.hello):
        return []
    total = "?" if hello.total is None else f"{hello.total:,}"
    share = (
        (player.step - hello.first) / (hello.total - hello.first or 1)
        if hello.total
        else 0
    )
    steps, rate = f" Step {player.step:,} of {total}", f"{_rate(player)} "
    filled = round(share * (width - 7))
    bar = Text.assemble(
        " ", ("━" * filled, "green"), ("─" * (width - 7 - filled), "dim")
    )
    return [
        bar + f"{int(share * 100):4}%",
        Text(f"{steps} {rate:>{max(0, width - len(steps) - 1)}}"),
    ]


def _state(player: Player) -> str:
    if player.hello is None or isinstance(player.trouble, Unavailable):
        return "CONNECTING"
    if player.end and player.mode != "paused":
        return "FINISHED"
    if player.mode == "live":
        return "LIVE, PAUSED" if player.still else "LIVE"
    return player.mode.upper() + ", NOT LIVE" * player.hello.live


def _rate(player: Player) -> str:
    if rate := player.pace.rate:
        return f"{_number(rate)} moves/s"
    speed = f"{_number(player.pace.speed)}x recorded"
    wait = player.pace.wait(player.move.delay) if player.move else 0
    return f"{_number(1 / wait)} moves/s, {speed}" if wait else speed


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
