"""`bestmove models prune`"""

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.output import (
    print_result,
)
from bestmove_cli.shared.registries import local_registry


@click.command()
@game_argument
@click.option("--keep", type=click.IntRange(min=0), required=True, help="How many of the newest.")
@click.option(
    "--rollbacks",
    type=click.IntRange(min=1),
    help="How many rollbacks in a row must stay possible.  [default: all]",
)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@json_option
def prune(game: AnyGame, keep: int, rollbacks: int | None, dry_run: bool, as_json: bool) -> None:
    """Delete old versions for good, sparing those that an alias, a rollback or the gate needs."""
    pruned = local_registry().prune(game, keep, rollbacks=rollbacks, dry_run=dry_run)
    numbers = ", ".join(f"version {each}" for each in pruned) or "no version"
    said = f"{'Would delete' if dry_run else 'Deleted'} {numbers} of {game.id}."
    print_result(as_json, {"pruned": pruned, "dry_run": dry_run}, said)
