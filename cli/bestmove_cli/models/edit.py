"""`bestmove models edit`"""

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import game_argument, json_option, read_version
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import chosen_registry


@click.command()
@game_argument
@click.argument("version", callback=read_version)
@click.option("--notes", help='Replace its notes; "" clears them.')
@click.option("--tag", "tagged", multiple=True, metavar="NAME=VALUE", help="Set a tag.")
@click.option("--untag", multiple=True, metavar="NAME", help="Remove a tag.")
@json_option
def edit(
    game: AnyGame,
    version: int | str,
    notes: str | None,
    tagged: tuple[str, ...],
    untag: tuple[str, ...],
    as_json: bool,
) -> None:
    """Change the notes and tags of VERSION. The other tags stay, and the history keeps the old."""
    pairs = [each.partition("=")[::2] for each in tagged] + [(name, None) for name in untag]
    if len(tags := {name.strip(): value for name, value in pairs}) < len(pairs):
        raise click.UsageError("A tag is named twice. Give each once.")
    if notes is None and not tags:
        raise click.UsageError("Give --notes, --tag or --untag.")
    record = chosen_registry().edit(game, version, notes=notes, tags=tags)
    shown = ", ".join(map("=".join, (record.tags or {}).items())) or "none"
    print_result(as_json, record, f"Edited version {record.version} of {game.id}. Tags: {shown}.")
