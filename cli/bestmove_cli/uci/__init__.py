"""`bestmove uci`"""

import click

from bestmove import find_game
from bestmove.grading.contract import check
from bestmove.network.runtime import Network
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.sources import find_source
from bestmove_cli.uci.session import Session
from bestmove_registry.records import ACTIVE


@click.command()
@click.option("--model", default=ACTIVE, help="A version, an alias or an ONNX file.")
def uci(model: str) -> None:
    """Play chess as a UCI engine, on standard input and output."""
    game = find_game("chess")
    source = find_source(game, model, chosen_registry)
    network = Network(game, source.model) if source.record else check(game, source.model)
    with click.open_file("-", encoding="utf-8-sig", errors="replace") as commands:
        Session(network, source.name).run(commands)
