import shutil

import click

from hanoi_stream.cli.options import json_option, puzzle_options
from hanoi_stream.errors import BadRequest
from hanoi_stream.notation.move_list import PuzzleOptions
from hanoi_stream.puzzle.rules import Action
from hanoi_stream.puzzle.solver import solution_of, solve
from hanoi_stream.wire.codec import to_json
from hanoi_stream.wire.events import move_fields
from hanoi_stream.wire.numbers import parse_step


@click.command()
@puzzle_options
@click.option(
    "--step", metavar="K", required=True, help="The move to explain; the first is 1."
)
@json_option
def explain(puzzle: PuzzleOptions, step: str, as_json: bool) -> None:
    """Show the pegs before and after move K, and the calls that are open at it."""
    solution = solution_of(puzzle.puzzle())
    if not solution.total:
        raise BadRequest("the start is the goal, so there is no move to explain")
    number = parse_step("--step", step, 1, solution.total)
    move = next(solve(solution.puzzle, since=number - 1))
    calls = solution.calls_at(number)
    if as_json:
        click.echo(to_json(move_fields(move, calls)))
        return
    from hanoi_stream.viewer.picture import before_and_after, call_lines, printed

    width = min(shutil.get_terminal_size().columns, 100)
    action = Action(move.disk, move.source, move.target)
    click.echo(f"Move {number:,} of {solution.total:,}: {action}\n")
    click.echo(printed(before_and_after(move, width, 14)))
    click.echo("\nOpen calls, outermost first:")
    click.echo(printed(call_lines(calls, width, len(calls))))
    click.echo(
        f"\n{_why_free(move.disk, calls[-1].via)}, so the last call moves {action}."
    )


def _why_free(disk: int, via: str) -> str:
    if disk == 1:
        return "Nothing ever lies on disk 1"
    if disk == 2:
        return f"Disk 1 waits on {via}"
    return f"The {disk - 1} smaller disks wait on {via}"
