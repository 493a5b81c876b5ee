"""`bestmove models rollout`"""

from contextlib import suppress
from functools import partial

import click

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option, read_by, read_version
from bestmove_cli.shared.judging import through_gate
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import (
    BARRED,
    check_force,
    force_option,
    reason_option,
    version_number,
)
from bestmove_registry.arguments import check_percent


def _read_percent(text: str) -> float:
    with suppress(ValueError):
        check_percent(percent := float(text.strip().removesuffix("%")))
        return percent
    raise InvalidRequest(f"It must be a number from 0 to 100, not {quote(text)}.")


@click.command()
@game_argument
@click.argument("version", required=False, callback=read_version)
@click.option("--percent", metavar="N", callback=read_by(_read_percent), help="From 0 to 100.")
@click.option("--stop", is_flag=True, help="Give every player back, and bar the version.")
@reason_option
@click.option(
    "--expect",
    type=int,
    metavar="VERSION",
    help="Change nothing unless this one is active; with --stop, unless it is being rolled out.",
)
@force_option
@json_option
def rollout(
    game: AnyGame,
    version: int | str | None,
    percent: float | None,
    stop: bool,
    reason: str | None,
    expect: int | None,
    force: bool,
    as_json: bool,
) -> None:
    """Give a share of the players to VERSION, if it passes the gate. `activate` completes it."""
    if stop:
        if percent is not None or force or (version and expect):
            raise click.UsageError("--stop takes only --reason, and a VERSION or --expect.")
        _stop(game, version or expect, reason, as_json)
        return
    if version is None or percent is None:
        raise click.UsageError("Give a VERSION with --percent, or else --stop.")
    check_force(force, reason)
    registry = chosen_registry()
    number = version_number(registry, game, version)
    change = partial(
        registry.roll_out, game, number, percent, expect=expect, reason=reason, force=force
    )
    begun = through_gate(registry, game, number, change)
    said = f"Version {number} of {game.id} now has {percent:g}% of the players."
    print_result(as_json, begun, said)


def _stop(game: AnyGame, version: int | str | None, reason: str | None, as_json: bool) -> None:
    registry = chosen_registry()
    expect = None if version is None else version_number(registry, game, version)
    said = "No rollout is on."
    if ended := registry.end_rollout(game, expect=expect, reason=reason):
        said = f"Stopped the rollout of version {ended['version']}. It {BARRED}"
    print_result(as_json, {"ended": ended}, said)
