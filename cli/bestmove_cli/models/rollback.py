"""`bestmove models rollback`"""

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import (
    BARRED,
    reason_option,
)
from bestmove_cli.shared.waiting import wait_for_workers, wait_option
from bestmove_registry.records import ACTIVE


@click.command()
@game_argument
@reason_option
@click.option(
    "--expect",
    type=int,
    metavar="VERSION",
    help="Change nothing unless this is the one to take out.",
)
@wait_option
@json_option
def rollback(
    game: AnyGame, reason: str | None, expect: int | None, wait: bool, as_json: bool
) -> None:
    """Undo the rollout, or else the last switch. A second rollback goes one further back."""
    registry = chosen_registry()
    rollout = registry.listing(game, limit=1).rollout
    if expect is None:  # so that two operators who roll back at once go back one step, not two
        expect = rollout["version"] if rollout else registry.record(game, ACTIVE).version
    switch = registry.rollback(game, expect=expect, reason=reason)
    standing = "has every player again" if rollout else "is active again"
    said = f"Version {switch.version} of {game.id} {standing}. Version {switch.previous} {BARRED}"
    print_result(as_json, switch, said)
    if wait:
        wait_for_workers(registry, game, switch)
