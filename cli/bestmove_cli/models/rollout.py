"""`bestmove models rollout`"""

from contextlib import suppress
from functools import partial

import click

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import Number, game_argument, json_option, read_by, read_version
from bestmove_cli.shared.judging import through_gate
from bestmove_cli.shared.output import (
    describe_time,
    print_json,
    print_lines,
    print_result,
    print_table,
)
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import (
    BARRED,
    check_force,
    describe_rollout,
    force_option,
    reason_option,
    version_number,
)
from bestmove_registry import canary
from bestmove_registry.arguments import MAX_HOURS, check_percent
from bestmove_registry.records import RolloutProgress

VERDICTS = {
    "too_early": "It is too early to tell.",
    "worse": "It is clearly worse.",
    "not_worse": "It is not worse.",
}
ENDINGS = {
    "activated": "was activated",
    "stopped": "was stopped",
    "expired": "ran out of time",
    "replaced": "gave way to another version",
}


def _read_percent(text: str) -> float:
    with suppress(ValueError):
        check_percent(percent := float(text.strip().removesuffix("%")))
        return percent
    raise InvalidRequest(f"It must be a number from 0 to 100, not {quote(text)}.")


@click.command()
@game_argument
@click.argument("version", required=False, callback=read_version)
@click.option("--percent", metavar="N", callback=read_by(_read_percent), help="From 0 to 100.")
@click.option("--auto", is_flag=True, help="Let it climb, and end by itself on reported games.")
@click.option(
    "--hours",
    type=Number(0, MAX_HOURS, min_open=True),
    help=f"With --auto, stop it if it is undecided after so long; by default {canary.HOURS}.",
)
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
    auto: bool,
    hours: float | None,
    stop: bool,
    reason: str | None,
    expect: int | None,
    force: bool,
    as_json: bool,
) -> None:
    """Give a share of the players to VERSION, if it passes the gate. `activate` completes it.

    With no VERSION, show the results of the rollout, or else of the last one.
    """
    setting = percent is not None or auto or hours or force
    if stop:
        if setting or (version and expect):
            raise click.UsageError("--stop takes only --reason, and a VERSION or --expect.")
        _stop(game, version or expect, reason, as_json)
        return
    if version is None and not (setting or reason or expect):
        _show(game, chosen_registry().progress(game), as_json)
        return
    if version is None or (percent is None and not auto):
        raise click.UsageError("Give a VERSION with --percent or --auto, or else --stop.")
    if hours and not auto:
        raise click.UsageError("--hours is the time that an automatic rollout has. Add --auto.")
    check_force(force, reason)
    registry = chosen_registry()
    number = version_number(registry, game, version)
    change = partial(registry.roll_out, game, number, percent, auto=auto, hours=hours)
    begun = through_gate(
        registry, game, number, partial(change, expect=expect, reason=reason, force=force)
    )
    print_result(as_json, begun, describe_rollout(game, begun))


def _show(game: AnyGame, progress: RolloutProgress | None, as_json: bool) -> None:
    if as_json:
        print_json(progress)
        return
    if not progress:
        print_lines(f"No rollout of {game.id} is on, or has results.")
        return
    subject = f"Version {progress['version']} of {game.id}"
    share = f"{progress['percent']:g}% of the players"
    if ending := progress["ending"]:
        when = describe_time(progress["ended"])
        print_lines(
            f"No rollout is on. {subject} had {share}, and {ENDINGS[ending]} at {when} UTC."
        )
    elif progress["auto"]:
        limit = describe_time(progress["expires_at"])
        print_lines(f"{subject} has {share}. It climbs and ends by itself, by {limit} UTC.")
    else:
        print_lines(f"{subject} has {share}.")
    if results := progress["results"]:
        rows = ((x["level"], x["version"], f"{x['games']:,}", f"{x['score']:.1%}") for x in results)
        print_table(("level", "version", "games", "score"), rows)
    print_lines(f"{canary.describe(progress)} {VERDICTS[progress['verdict']]}")
    if not results and not ending:
        print_lines("Only games that are reported with a token of the scope `report` count.")


def _stop(game: AnyGame, version: int | str | None, reason: str | None, as_json: bool) -> None:
    registry = chosen_registry()
    expect = None if version is None else version_number(registry, game, version)
    said = "No rollout is on."
    if ended := registry.end_rollout(game, expect=expect, reason=reason):
        said = f"Stopped the rollout of version {ended['version']}. It {BARRED}"
    print_result(as_json, {"ended": ended}, said)
