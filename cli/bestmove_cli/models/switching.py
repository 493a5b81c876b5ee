"""The commands that move aliases."""

from functools import partial
from typing import Any

import click

from bestmove.games.interface import AnyGame
from bestmove_cli.arguments import game_argument, json_option, read_by, read_version
from bestmove_cli.models.judging import through_gate
from bestmove_cli.models.waiting import wait_for_workers, wait_option
from bestmove_cli.output import print_result
from bestmove_cli.registries import chosen_registry
from bestmove_registry.arguments import check_alias, check_reason
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Switch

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
    """`options` are those of `Registry.switch`."""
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


@click.command()
@game_argument
@click.argument("version", callback=read_version)
@reason_option
@expect_option
@force_option
@wait_option
@json_option
def activate(
    game: AnyGame,
    version: int | str,
    reason: str | None,
    expect: int | None,
    force: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Serve VERSION from now on, if it passes the gate. It may be given by an alias."""
    check_force(force, reason)
    registry = chosen_registry()
    number = version_number(registry, game, version)
    switch = make_active(registry, game, number, expect=expect, reason=reason, force=force)
    print_result(as_json, switch, describe_switch(game, switch))
    if wait:
        wait_for_workers(registry, game, switch)


@click.command()
@game_argument
@click.argument("name", callback=read_by(check_alias))
@click.argument("version", required=False, callback=read_version)
@click.option("--remove", is_flag=True, help="Remove the alias, instead of giving a VERSION.")
@reason_option
@expect_option
@json_option
def alias(
    game: AnyGame,
    name: str,
    version: int | str | None,
    remove: bool,
    reason: str | None,
    expect: int | None,
    as_json: bool,
) -> None:
    """Point the alias NAME at VERSION. Clients ask for it with `model`."""
    if remove == (version is not None) or (remove and (reason or expect is not None)):
        raise click.UsageError("Give either a VERSION, or --remove alone.")
    registry = chosen_registry()
    if version is None:
        switch = registry.remove_alias(game, name)
    else:
        number = version_number(registry, game, version)
        change = partial(registry.switch, game, name, number, expect=expect, reason=reason)
        switch = through_gate(registry, game, number, change)  # the name may be `active`
    print_result(as_json, switch, describe_switch(game, switch))


@click.command()
@game_argument
@reason_option
@expect_option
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


def version_number(registry: Registry, game: AnyGame, version: int | str) -> int:
    return version if isinstance(version, int) else registry.record(game, version).version
