import shutil

import click

from hanoi_stream.cli.options import given_by, json_option, puzzle_options
from hanoi_stream.errors import BadRequest
from hanoi_stream.puzzle.rules import Action
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.wire.codec import to_json
from hanoi_stream.wire.events import move_fields
from hanoi_stream.wire.numbers import parse_int


@click.command()
@puzzle_options
@click.option(
    "--step", metavar="K", required=True, help="The move to explain; the first is 1."
)
@json_option
def explain(step: str, as_json: bool, **puzzle: str | None) -> None:
    """Show the pegs before and after move K, and the recursive calls that are open at it."""
    solution = solution_of(given_by(**puzzle).puzzle())
    if not solution.total:
        raise BadRequest("the start is the goal, so there is no move to explain")
    number = parse_int("--step", step, 1, solution.total)
    move, calls = next(solution.moves(number - 1, number)), solution.calls_at(number)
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
    smaller = (
        "Disk 1 waits" if move.disk == 2 else f"The {move.disk - 1} smaller disks wait"
    )
    why = (
        "Nothing ever lies on disk 1"
        if move.disk == 1
        else f"{smaller} on {calls[-1].via}"
    )
    click.echo(f"\n{why}, so the last call moves {action}.")
