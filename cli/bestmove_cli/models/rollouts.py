"""`bestmove models rollout`"""

from contextlib import suppress

import click

from bestmove.errors import InvalidRequest, quote
from bestmove.games.interface import AnyGame
from bestmove_cli.arguments import game_argument, json_option, read_by, read_version
from bestmove_cli.models.switching import check_force, force_option, reason_option
from bestmove_cli.output import print_result
from bestmove_cli.registries import chosen_registry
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
@click.option("--stop", is_flag=True, help="Give every player back to the active version.")
@reason_option
@force_option
@json_option
def rollout(
    game: AnyGame,
    version: int | str | None,
    percent: float | None,
    stop: bool,
    reason: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Give a share of the players to VERSION, if it passes the gate. `activate` completes it."""
    if stop == (percent is not None) or not (stop or version) or (stop and (reason or force)):
        raise click.UsageError("Give a VERSION with --percent, or else --stop.")
    check_force(force, reason)
    registry = chosen_registry()
    number = version and registry.record(game, version).version
    if number and percent is not None:
        begun = registry.roll_out(game, int(number), percent, reason=reason, force=force)
        said = f"Version {number} of {game.id} now has {percent:g}% of the players."
        print_result(as_json, begun, said)
        return
    if number and (now := registry.listing(game, limit=1).rollout) and now["version"] != number:
        raise click.ClickException(f"It is version {now['version']} that is being rolled out.")
    ended = registry.end_rollout(game)
    said = f"Stopped the rollout of version {ended['version']}." if ended else "No rollout is on."
    print_result(as_json, {"ended": ended}, said)
