"""Each part of the screen, as a function of the player and the room that there is."""

from rich.text import Text

from hanoi_stream.errors import printable
from hanoi_stream.terminal import wording
from hanoi_stream.terminal.open_calls import Moment
from hanoi_stream.terminal.picture import before_and_after, board, tried_and_better
from hanoi_stream.terminal.player import Player

_TONES = {"good": "bold green", "warn": "yellow", "bad": "bold red"}
_WASTE_MARK = "◆", "bold yellow"


def heading(title: str, player: Player, width: int, height: int) -> list[Text]:
    state = Text(f" {wording.state_label(player).upper()} ", "bold reverse")
    name = Text(f" {printable(title)}", "bold")
    name.truncate(max(1, width - len(state) - 1), overflow="ellipsis", pad=True)
    return [Text(" ").join([name, state])]


def pegs(player: Player, moment: Moment | None, width: int, height: int) -> list[Text]:
    move = player.move
    if player.hello is None or player.pegs is None:
        return []
    names, room = player.hello.peg_names, height - 1
    if moment:
        lines = board(player.pegs, None, width, room, names=names)
    elif player.attempt:
        lines = tried_and_better(player.pegs, player.attempt, width, room, names)
    elif move and player.still and not player.shows_illegal:
        lines = before_and_after(move, width, room, names)
    else:
        lines = board(
            player.pegs, move.disk if move else None, width, room, names=names
        )
    if len(lines) + 2 < height:
        lines.append(Text())
    lines.append(_caption(player, moment, width))
    blank_above = (height - len(lines) + 1) // 2
    return [Text()] * blank_above + lines


def notices(player: Player) -> list[Text]:
    return [Text(text, _TONES[tone]) for tone, text in wording.notices(player)]


def progress(player: Player, width: int, height: int) -> list[Text]:
    if player.hello is None or player.pegs is None:
        return []
    # An illegal move is a step too, so that such a stream never shows 100%.
    last = player.hello.total or player.reached
    if player.hello.first_illegal:
        last += 1
    length = max(1, last - player.first)
    share = (player.step - player.first) / length
    room = width - 7
    filled = round(share * room)
    cells = [("━", "green")] * filled + [("─", "dim")] * (room - filled)
    waste = player.hello.first_wasteful
    if cells and waste and player.first < waste.step <= last:
        place = round((waste.step - player.first) / length * room)
        cells[max(0, place - 1)] = _WASTE_MARK
    bar = Text.assemble(" ", *cells)
    if player.hello.total is not None:
        bar.append(f"{int(share * 100):4}%")
    steps, pace = f" {wording.step_label(player)} ", f"{wording.pace_label(player)} "
    return [bar, Text(steps + pace.rjust(width - len(steps)))]


def _caption(player: Player, moment: Moment | None, width: int) -> Text:
    words, style = wording.caption(player), "bold"
    if moment:
        words = printable(wording.describe_moment(moment))
    elif player.shows_illegal and not wording.blame_of(player):
        style = "bold red"
    elif player.move and player.move.wasteful:
        style = "bold yellow"
    elif player.move and player.move.undo:
        style = "bold cyan"
    line = Text(words, style)
    line.align("center", width)
    return line
