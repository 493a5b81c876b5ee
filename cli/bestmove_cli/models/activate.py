"""`bestmove models activate` and `bestmove models alias`"""

from functools import partial

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option, read_by, read_version
from bestmove_cli.shared.judging import through_gate
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import (
    check_force,
    describe_switch,
    expect_option,
    force_option,
    make_active,
    reason_option,
    version_number,
)
from bestmove_cli.shared.waiting import wait_for_workers, wait_option
from bestmove_registry.arguments import check_alias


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
