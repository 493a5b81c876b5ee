"""`bestmove backup` and `bestmove restore`"""

from pathlib import Path

import click

from bestmove_cli.arguments import json_option
from bestmove_cli.output import print_result
from bestmove_cli.registries import local_registry


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write every version, alias, token and event to a new FILE. The service may keep running."""
    from bestmove_registry import backups

    if file == Path("-"):
        raise click.UsageError("A backup goes to a file, not to standard output. Give its name.")
    counts = backups.back_up(local_registry(create=False), file)
    print_result(as_json, {"file": str(file)} | counts, f"Wrote {_describe(counts)} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Fill a new registry, in either database, from the backup FILE. It overwrites nothing."""
    from bestmove_registry import backups

    counts = backups.restore(local_registry(), file)
    print_result(as_json, {"file": str(file)} | counts, f"Restored {_describe(counts)}.")


def _describe(counts: dict[str, int]) -> str:
    return "the registry (" + ", ".join(f"{kind}: {count}" for kind, count in counts.items()) + ")"
