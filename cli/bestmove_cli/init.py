"""`bestmove init`"""

import click

from bestmove_cli.shared.arguments import json_option
from bestmove_cli.shared.output import print_result
from bestmove_cli.shared.registries import local_database
from bestmove_registry.db import schema
from bestmove_registry.store import SqlRegistry


@click.command()
@json_option
def init(as_json: bool) -> None:
    """Make the registry that BESTMOVE_REGISTRY names, with the starters. It is safe to repeat."""
    database = local_database()
    new = not schema.holds_registry(database)
    SqlRegistry(database)
    said = "Made a new registry, with the starters." if new else "The registry is there already."
    print_result(as_json, {"registry": database.name, "created": new}, said)
