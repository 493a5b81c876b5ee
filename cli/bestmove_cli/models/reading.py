"""The commands that show what a registry holds."""

from dataclasses import replace

import click

from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove_cli.arguments import GameType, game_argument, json_option
from bestmove_cli.output import describe_time, print_json, print_table
from bestmove_cli.registries import chosen_registry
from bestmove_registry.interface import Registry
from bestmove_registry.records import PAGE, Event, Listing

NAME_CHARACTERS = 100


@click.command("list")
@click.argument("game", type=GameType(), required=False)
@json_option
def list_(game: AnyGame | None, as_json: bool) -> None:
    """List the versions of GAME, or of every game, newest first."""
    registry = chosen_registry()
    listings = {each.id: _whole_listing(registry, each) for each in ([game] if game else GAMES)}
    if as_json:
        print_json(listings[game.id] if game else listings)
        return
    print_table(
        ("game", "version", "alias", "score", "gate", "pushed (UTC)", "name"),
        (
            (
                record.game,
                record.version,
                " ".join(name for name, at in listing.aliases.items() if at == record.version),
                f"{record.grade['score']:.2%}",
                next((reason["code"] for reason in record.gate["reasons"]), "passes"),
                describe_time(record.created_at),
                record.name and record.name[:NAME_CHARACTERS],
            )
            for listing in listings.values()
            for record in listing.versions
        ),
    )


@click.command()
@game_argument
@click.option("--limit", type=click.IntRange(min=1), help="Only so many of the newest events.")
@json_option
def history(game: AnyGame, limit: int | None, as_json: bool) -> None:
    """Show who pushed, switched, rolled back or pruned what, when and why, newest first."""
    events = _events(chosen_registry(), game, limit)
    if as_json:
        print_json({"events": events})
        return
    print_table(
        ("when (UTC)", "who", "event", "alias", "from", "to", "reason"),
        (
            (
                describe_time(each["at"]),
                each["actor"],
                "forced " * each["forced"] + each["event"],
                *(each["alias"], each["from"], each["to"], each["reason"]),
            )
            for each in events
        ),
    )


def _whole_listing(registry: Registry, game: AnyGame) -> Listing:
    first = registry.listing(game)
    records, page = list(first.versions), first.versions
    while len(page) == PAGE:
        page = registry.listing(game, before=page[-1].version).versions
        records += page
    return replace(first, versions=records)


def _events(registry: Registry, game: AnyGame, limit: int | None) -> list[Event]:
    page = registry.history(game)
    events = list(page)
    while len(page) == PAGE and (limit is None or len(events) < limit):
        page = registry.history(game, before=page[-1]["id"])
        events += page
    return events[:limit]
