"""`bestmove models list` and `bestmove models show`"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

from bestmove.games import all_games
from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import GameType, game_argument, json_option, read_version
from bestmove_cli.shared.output import (
    describe_elo,
    describe_grade,
    describe_time,
    describe_verdict,
    print_json,
    print_result,
    print_table,
)
from bestmove_cli.shared.registries import chosen_registry
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, PAGE, Listing, Verdict

NAME_CHARACTERS = 100


@click.command("list")
@click.argument("game", type=GameType(), required=False)
@click.option(
    "--tag", "tags", multiple=True, metavar="NAME[=VALUE]", help="Only the versions with each tag."
)
@click.option("--digest", help="Only the version whose SHA-256 starts so.")
@json_option
def list_(game: AnyGame | None, tags: tuple[str, ...], digest: str | None, as_json: bool) -> None:
    """List the versions of GAME, or of every game, newest first."""
    registry = chosen_registry()
    listings = {
        each.id: _matching(registry, each, tags, digest)
        for each in ([game] if game else all_games())
    }
    if as_json:
        print_json(listings[game.id] if game else listings)
        return
    print_table(
        ("game", "version", "alias", "score", "rating", "gate", "pushed (UTC)", "name"),
        (
            (
                record.game,
                record.version,
                _roles(listing, record.version),
                f"{record.grade['score']:.2%}",
                record.rating and describe_elo(record.rating),
                _standing(record.gate),
                describe_time(record.created_at),
                record.name and record.name[:NAME_CHARACTERS],
            )
            for listing in listings.values()
            for record in listing.versions
        ),
    )


@click.command()
@game_argument
@click.argument("version", default=ACTIVE, callback=read_version)
@json_option
def show(game: AnyGame, version: int | str, as_json: bool) -> None:
    """Show all that is known of VERSION, which may be an alias and is `active` by default."""
    registry = chosen_registry()
    record = registry.record(game, version)
    listing = registry.listing(game, limit=1)
    ancestors = (
        f"version {each['version']}" if each["version"] else f"{each['digest']} (not stored here)"
        for each in record.lineage
    )
    facts: dict[str, Iterable[str | None]] = {
        "Name": [record.name],
        "Aliases": [_roles(listing, record.version)],
        "Pushed": [f"{describe_time(record.created_at)} UTC, {record.size:,} bytes"],
        "Digest": [record.digest],
        "Grade": [describe_grade(record.grade), describe_verdict(record.gate)],
        "Rating": [f"Elo {describe_elo(record.rating)}" if record.rating else None],
        "Lineage": [", ".join(f"from {each}" for each in ancestors)],
        "Tags": map("=".join, (record.tags or {}).items()),
        "Notes": (record.notes or "").splitlines(),
        "Metadata": map(": ".join, (record.metadata or {}).items()),
    }
    lines = [
        f"{'' if at else label:10}{text}"
        for label, texts in facts.items()
        for at, text in enumerate(filter(None, texts))
    ]
    hidden = ["Its notes, tags and metadata need a token."] if record.notes is None else []
    print_result(as_json, record, f"Version {record.version} of {game.id}", *lines, *hidden)


def _standing(verdict: Verdict) -> str:
    if verdict["reasons"]:
        return verdict["reasons"][0]["code"]
    return "gain" if verdict["gain"] else "passes"


def _roles(listing: Listing, version: int) -> str:
    roles = [name for name, at in listing.aliases.items() if at == version]
    if listing.rollout and listing.rollout["version"] == version:
        roles.append(f"(rollout {listing.rollout['percent']:g}%)")
    return " ".join(roles)


def _matching(
    registry: Registry, game: AnyGame, tags: tuple[str, ...], digest: str | None
) -> Listing:
    first, *others = (_whole_listing(registry, game, tag=t, digest=digest) for t in tags or [None])
    shared = [record for record in first.versions if all(record in o.versions for o in others)]
    return replace(first, versions=shared)


def _whole_listing(registry: Registry, game: AnyGame, **filters: Any) -> Listing:
    first = registry.listing(game, **filters)
    records, page = list(first.versions), first.versions
    while len(page) == PAGE:
        page = registry.listing(game, before=page[-1].version, **filters).versions
        records += page
    return replace(first, versions=records)
