"""`bestmove move`"""

import json
from typing import Any

import click

from bestmove import best_move
from bestmove.errors import InvalidState
from bestmove.games.drawing import draw
from bestmove.games.interface import AnyGame
from bestmove.network import Network
from bestmove.search.levels import BEST, LEVELS
from bestmove_cli.arguments import game_argument, json_option
from bestmove_cli.output import print_json
from bestmove_cli.registries import chosen_registry
from bestmove_registry.records import ACTIVE, read_reference
from bestmove_service.bodies import Body, describe_answer


@click.command()
@game_argument
@click.argument("state", required=False)
@click.option("--player", help="Who is to move, where the board does not say.")
@click.option("--model", default=ACTIVE, help="A version or an alias in the registry.")
@click.option("--budget", type=int, help="Positions to search; 0 is the network alone.")
@click.option("--level", type=click.Choice(list(LEVELS), case_sensitive=False), default=BEST)
@click.option("--seed", type=int, help="Picks among equally good moves, and a weak level's slips.")
@json_option
def move(
    game: AnyGame,
    state: str | None,
    player: str | None,
    model: str,
    budget: int | None,
    level: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Draw the board and the best move.

    STATE is a string such as xx.oo.... or a JSON array. Left out, it is the opening.
    """
    position = game.read(game.write(game.opening) if state is None else _parse(state), player)
    record, stored = chosen_registry().fetch(game, read_reference(model))
    answer = best_move(Network(game, stored), position, budget=budget, level=level, seed=seed)
    body = describe_answer(
        game, position, answer, version=record.version, digest=record.digest, step=False
    )
    if as_json:
        print_json(body)
        return
    marked = [body[end] for end in ("from", "to") if end in body]
    click.echo(f"{draw(game, position, marked)}\n\n{_verdict(game, position, body, level)}")


def _parse(state: str) -> object:
    if not state.lstrip().startswith("["):
        return state
    try:
        return json.loads(state)
    except (ValueError, RecursionError) as error:
        raise InvalidState(f"STATE starts as a JSON array, but is not one: {error}.") from None


def _verdict(game: AnyGame, state: Any, body: Body, level: str) -> str:
    if outcome := body["outcome"]:
        return f"The game is over: {outcome}{' has won' if outcome in game.players else ''}."
    names = []
    for action in body["line"]:
        names.append(game.name(state, action))
        state = game.apply(state, action)
    mover = f" for {body['player']}" if body["player"] else ""
    worth = f"a proven {body['proven']}" if body["proven"] else f"value {body['value']:.3g}"
    return (
        f"{level.capitalize()} move{mover}: {body['name']} (action {body['action']}), {worth}\n"
        f"Line: {' '.join(names)}\n"
        f"Version {body['model']['version']}, {body['nodes']:,} positions searched"
    )
