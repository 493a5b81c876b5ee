"""`bestmove tokens`"""

from datetime import timedelta

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import GameType, Number, json_option, read_by
from bestmove_cli.shared.output import describe_time, print_json, print_result, print_table
from bestmove_cli.shared.registries import local_registry
from bestmove_registry.arguments import check_token_name
from bestmove_registry.auth.scopes import Scope

MAX_DAYS = 36_500


@click.group()
def tokens() -> None:
    """Create, list and revoke the tokens that let CI and operators in over HTTP."""


@tokens.command()
@click.argument("name", callback=read_by(check_token_name))
@click.option(
    "--scope",
    "scopes",
    type=click.Choice([scope.value for scope in Scope]),
    multiple=True,
    required=True,
    help="publish pushes; promote switches through the gate; report reports games; operate does "
    "all. May be repeated.",
)
@click.option(
    "--game", "games", type=GameType(), multiple=True, help="Only for this game. May be repeated."
)
@click.option(
    "--expires",
    type=Number(0, MAX_DAYS, min_open=True),
    metavar="DAYS",
    help="It works for so long.",
)
@json_option
def create(
    name: str,
    scopes: tuple[str, ...],
    games: tuple[AnyGame, ...],
    expires: float | None,
    as_json: bool,
) -> None:
    """Print a new token, this once. NAME is who the history will say it was."""
    lifetime, ids = expires and max(timedelta(expires), timedelta.resolution), [g.id for g in games]
    token = local_registry().tokens.create(name, [*map(Scope, scopes)], ids, lifetime or None)
    print_result(as_json, {"name": name, "scopes": scopes, "token": token}, token)


@tokens.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List every token, oldest first. The tokens themselves are not kept."""
    listing = local_registry().tokens.listing()
    if as_json:
        print_json({"tokens": listing})
        return
    print_table(
        ("name", "scopes", "games", "created (UTC)", "last used", "expires", "revoked"),
        (
            (
                each.name,
                " ".join(each.scopes),
                " ".join(each.games or ["all"]),
                *map(describe_time, (each.created_at, each.last_used_at, each.expires_at)),
                describe_time(each.revoked_at),
            )
            for each in listing
        ),
    )


@tokens.command()
@click.argument("name")
@json_option
def revoke(name: str, as_json: bool) -> None:
    """Stop a token from working, at once and on every replica. NAME may be the token itself."""
    name = local_registry().tokens.revoke(name.strip())
    print_result(as_json, {"name": name, "revoked": True}, f"The token {name!r} is revoked.")
