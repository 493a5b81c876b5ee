"""`bestmove move`"""

import re
from contextlib import suppress

import click

from bestmove import best_move
from bestmove.errors import BestmoveError, InvalidRequest, UnknownModel, quote
from bestmove.games.game import AnyGame
from bestmove.games.interface.looks import draw
from bestmove.games.interface.notation import Marks
from bestmove.games.reading.boards import MAX_SIZE
from bestmove.games.reading.marks import check_marks
from bestmove.network.runtime import Network
from bestmove.search.levels import BEST, LEVELS, settle_seed
from bestmove.strict_json import read_json
from bestmove_cli.shared.arguments import game_argument, goal_option, json_option, read_by
from bestmove_cli.shared.output import print_json
from bestmove_cli.shared.registries import chosen_registry
from bestmove_registry.gate import require_fit
from bestmove_registry.records import ACTIVE, read_reference
from bestmove_service.http.bodies import Body, describe_answer

DASHED_BOARD = re.compile(r"-([^a-np-wyz]{8,}|[^=]{14,})")  # no flag is that long


class MoveCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Put a newline before a board such as --x-o----, so that click sees no flag in it."""
        args = [f"\n{word}" if DASHED_BOARD.fullmatch(word) else word for word in args]
        return super().parse_args(ctx, args)


def _read_marks(text: str) -> Marks:
    with suppress(ValueError, RecursionError):
        if isinstance(marks := read_json(text), dict):
            return marks
    raise InvalidRequest(f'Give an object, such as {{"peg": 1, "hole": 0}}, not {quote(text)}.')


@click.command(cls=MoveCommand)
@game_argument
@click.argument("state")
@click.option("--player", help="Who is to move, where the board does not say.")
@click.option(
    "--marks",
    metavar="JSON",
    callback=read_by(_read_marks),
    help='What the cells of STATE hold, such as {"x": 1, "o": 0, "empty": -1}.',
)
@goal_option
@click.option("--model", default=ACTIVE, help="A version or an alias in the registry.")
@click.option("--budget", type=int, help="Positions to search; 0 is the network alone.")
@click.option("--movetime", type=int, help="Milliseconds to search for.")
@click.option("--lines", type=int, help="With two players, how many moves get an exact value.")
@click.option(
    "--level",
    type=click.Choice(list(LEVELS), case_sensitive=False),
    default=BEST,
    help="How well to play; a weaker level searches less and makes mistakes.",
)
@click.option("--seed", type=int, help="Picks among equally good moves, and a weak level's own.")
@json_option
def move(
    game: AnyGame,
    state: str,
    player: str | None,
    marks: Marks | None,
    goal: str | None,
    model: str,
    budget: int | None,
    movetime: int | None,
    lines: int | None,
    level: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Draw the board and the best move.

    STATE is a string such as xx.oo...., a drawing or a JSON array. `start` is the opening, and `-`
    reads standard input.
    """
    game = game if goal is None else game.with_goal(goal)
    if state == "-":
        with click.open_file("-", encoding="utf-8", errors="replace") as piped:
            state = piped.read(MAX_SIZE + 1)
    if state.strip().lower() == "start":
        check_marks(game, marks)
        state, marks = game.write(game.opening), None
    position, seed = game.read(state, player, marks), settle_seed(seed)
    try:
        record, stored = chosen_registry().fetch(game, read_reference(model))
    except BestmoveError as error:
        if (
            error.code == UnknownModel.code
        ):  # draw it anyway, so that a new board's author can see how it is read
            click.echo(draw(game, position), err=True)
        raise
    require_fit(game, record)
    answer = best_move(
        Network(game, stored),
        position,
        budget=budget,
        movetime=movetime,
        lines=lines,
        level=level,
        seed=seed,
    )
    body = describe_answer(
        game,
        position,
        answer,
        version=record.version,
        digest=record.digest,
        step=False,
        lines=lines is not None,
    )
    if as_json:
        print_json(body)
        return
    marked = [body[end] for end in ("from", "to") if end in body]
    click.echo(f"{draw(game, position, marked)}\n\n{_verdict(game, body, level)}")


def _verdict(game: AnyGame, body: Body, level: str) -> str:
    if outcome := body["outcome"]:
        return f"The game is over: {outcome}{' has won' if outcome in game.players else ''}."
    mover = f" for {body['player']}" if body["player"] else ""
    worth = f"a proven {body['proven']}" if body["proven"] else f"value {body['value']:.3g}"
    return (
        f"{level.capitalize()} move{mover}: {body['name']} (action {body['action']}), {worth}\n"
        f"Line: {' '.join(body['line_names'])}\n"
        f"Version {body['model']['version']}, {body['nodes']:,} positions searched"
    )
