"""`bestmove backup` and `bestmove restore`"""

from pathlib import Path
from typing import BinaryIO

import click

from bestmove_cli.shared.arguments import json_option
from bestmove_cli.shared.output import describe_time, print_result
from bestmove_cli.shared.registries import local_database
from bestmove_registry import backups
from bestmove_registry.db import schema
from bestmove_registry.store import SqlRegistry


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write every version, alias, token, event and training run to a new FILE.

    The service may keep running.
    """
    if file == Path("-"):
        raise click.UsageError("A backup goes to a file, not to standard output. Give its name.")
    schema.require_registry(database := local_database())
    counts = backups.back_up(SqlRegistry(database), file)
    print_result(as_json, {"file": str(file)} | counts, f"Wrote {_describe(counts)} to {file}.")


@click.command()
@click.argument("file", type=click.File("rb"))
@json_option
def restore(file: BinaryIO, as_json: bool) -> None:
    """Make a registry, in either database, from the backup FILE; `-` is standard input.

    It overwrites nothing, and lists the tokens that work from then on.
    """
    counts = backups.restore(database := local_database(), file)
    live = [token for token in SqlRegistry(database).tokens.listing() if token.works]
    lines = [
        f"  {each.name} ({', '.join(each.scopes)}), made {describe_time(each.created_at)} UTC"
        for each in live
    ]
    print_result(
        as_json,
        {"file": getattr(file, "name", "-"), **counts, "live_tokens": live},
        f"Restored {_describe(counts)}.",
        "These tokens now work. Revoke any that you have revoked since the backup:"
        if live
        else "No token works yet. `bestmove tokens create` makes one.",
        *lines,
    )


def _describe(counts: dict[str, int]) -> str:
    return "the registry (" + ", ".join(f"{kind}: {count}" for kind, count in counts.items()) + ")"
