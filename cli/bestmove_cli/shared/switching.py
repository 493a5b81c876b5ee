"""What the commands that move aliases have in common."""

from functools import partial
from typing import Any

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import read_by
from bestmove_cli.shared.judging import through_gate
from bestmove_registry.arguments import check_reason
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Rollout, Switch

BARRED = "now fails the gate until it is forced."


reason_option = click.option(
    "--reason", callback=read_by(check_reason), help="Why, for the registry's history."
)


expect_option = click.option(
    "--expect", type=int, metavar="VERSION", help="Change nothing unless the alias is there now."
)


force_option = click.option("--force", is_flag=True, help="Pass over the gate. It needs --reason.")


def check_force(force: bool, reason: str | None) -> None:
    if force and not reason:
        raise click.UsageError("--force needs --reason, for the history.")


def make_active(registry: Registry, game: AnyGame, version: int, **options: Any) -> Switch:
    """Activate a version, playing any matches needed. `options` go to `Registry.switch`."""
    change = partial(registry.switch, game, ACTIVE, version, **options)
    return through_gate(registry, game, version, change)


def describe_switch(game: AnyGame, switch: Switch) -> str:
    subject = f"Version {switch.version} of {game.id}"
    if switch.version is None:
        return f"Removed the alias {switch.alias}, which was version {switch.previous}."
    if switch.previous == switch.version:
        return f"{subject} is already {switch.alias}."
    if switch.alias == ACTIVE and switch.previous:
        return f"{subject} is now active. To take that back: bestmove models rollback {game.id}"
    return f"{subject} is now {switch.alias}."


def describe_rollout(game: AnyGame, rollout: Rollout) -> str:
    said = (
        f"Version {rollout['version']} of {game.id} now has {rollout['percent']:g}% of the players."
    )
    if rollout.get("auto"):
        return (
            f"{said} It climbs and ends by itself. To follow it: bestmove models rollout {game.id}"
        )
    return said


def version_number(registry: Registry, game: AnyGame, version: int | str) -> int:
    return version if isinstance(version, int) else registry.record(game, version).version
