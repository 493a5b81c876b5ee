"""`bestmove evaluate`"""

import click

from bestmove import load_network
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import grade
from bestmove.network import Network
from bestmove_cli.arguments import game_argument, json_option
from bestmove_cli.local import local_registry
from bestmove_cli.output import describe_grade, print_json
from bestmove_registry.records import ACTIVE, read_reference


@click.command()
@game_argument
@click.argument("model")
@json_option
def evaluate(game: AnyGame, model: str, as_json: bool) -> None:
    """Grade a model on its game's exam, and store nothing.

    MODEL is an ONNX file, a version in the registry, or `active`.
    """
    reference = read_reference(model)
    if isinstance(reference, int) or reference == ACTIVE:
        _, stored = local_registry().fetch(game, reference)
        network = Network(game, stored)
    else:
        network = load_network(game, model)
    measured = grade(network)
    if as_json:
        print_json(measured)
    else:
        click.echo(describe_grade(measured))
