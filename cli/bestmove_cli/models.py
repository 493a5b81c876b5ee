"""`bestmove models`"""

import os
import pwd
from dataclasses import asdict
from pathlib import Path

import click

from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove_cli.arguments import GameType, game_argument, json_option
from bestmove_cli.local import local_registry
from bestmove_cli.output import describe_grade, print_json, printable
from bestmove_registry.cards import card_path, read_card
from bestmove_registry.records import Listing


@click.group()
def models() -> None:
    """Store, list and switch the versions in the registry."""


@models.command()
@game_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
def push(game: AnyGame, file: Path, as_json: bool) -> None:
    """Check, grade and store FILE as a new version.

    NAME.json beside NAME.onnx goes along as its card. The active version stays as it is.
    """
    from bestmove.loading import read_model

    record, new = local_registry().push(game, read_model(file), read_card(file), actor=_actor())
    if new and not record.card:
        click.echo(f"It has no card; one would be read from {card_path(file)}.", err=True)
    if as_json:
        print_json(asdict(record))
        return
    stored = "Stored" if new else "These bytes are already stored"
    click.echo(
        f"{stored} as version {record.version} of {game.id}.\n{describe_grade(record.grade)}"
    )


@models.command()
@game_argument
@click.argument("version", type=int)
@click.option("--reason", help="Why, for the registry's history.")
@json_option
def activate(game: AnyGame, version: int, reason: str | None, as_json: bool) -> None:
    """Serve VERSION from now on. A running service follows within a second."""
    switch = local_registry().activate(game, version, actor=_actor(), reason=reason)
    if as_json:
        print_json(asdict(switch))
    elif switch.previous == version:
        click.echo(f"Version {version} of {game.id} is already active.")
    else:
        click.echo(
            f"Version {version} of {game.id} is now active. To take that back: "
            f"bestmove models activate {game.id} {switch.previous}"
        )


@models.command("list")
@click.argument("game", type=GameType(), required=False)
@json_option
def list_(game: AnyGame | None, as_json: bool) -> None:
    """List the versions of GAME, or of every game, newest first."""
    registry = local_registry()
    listings = {each.id: registry.listing(each) for each in ([game] if game else GAMES)}
    if as_json:
        results = {game_id: asdict(listing) for game_id, listing in listings.items()}
        print_json(results[game.id] if game else results)
    else:
        _print_table(list(listings.values()))


def _print_table(listings: list[Listing]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    fixed = ("game", "version", "alias", "score", "pushed (UTC)")
    table = Table(
        *(Column(each, no_wrap=True) for each in fixed),
        Column("name", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for listing in listings:
        for record in listing.versions:
            table.add_row(
                record.game,
                str(record.version),
                " ".join(name for name, at in listing.aliases.items() if at == record.version),
                f"{record.grade['score']:.2%}",
                record.created_at[:16].replace("T", " "),
                printable(record.name or ""),
            )
    Console(markup=False, emoji=False, highlight=False).print(table)


def _actor() -> str:
    """Who the history should name. A container's user may have a number and no name."""
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return f"uid {os.getuid()}"
