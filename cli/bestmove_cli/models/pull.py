"""`bestmove models pull`"""

from pathlib import Path

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option, read_version
from bestmove_cli.shared.cards import card_beside, card_file
from bestmove_cli.shared.files import named_or_default
from bestmove_cli.shared.output import (
    print_result,
)
from bestmove_cli.shared.registries import chosen_registry
from bestmove_registry.records import ACTIVE


@click.command()
@game_argument
@click.argument("version", default=ACTIVE, callback=read_version)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The ONNX file to write, with its card beside it.  [default: GAME-VERSION.onnx]",
)
@json_option
def pull(game: AnyGame, version: int | str, out: Path | None, as_json: bool) -> None:
    """Write the file and the card of VERSION, which may be an alias and is `active` by default."""
    record, model = chosen_registry().fetch(game, version)
    model_file = named_or_default(out, f"{game.id}-{record.version}.onnx")
    card = card_beside(model_file)
    model_file.write(model)
    card.write(card_file(record.card))
    files = {"model": str(model_file), "card": str(card)}
    said = f"Wrote version {record.version} to {files['model']} and {files['card']}."
    print_result(as_json, files | {"version": record.version, "digest": record.digest}, said)
