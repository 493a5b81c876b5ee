"""The commands that put versions in a registry, copy them out and delete them."""

from pathlib import Path

import click

from bestmove.games.interface import AnyGame
from bestmove.loading import read_model
from bestmove_cli.arguments import game_argument, json_option, read_version
from bestmove_cli.files import model_destination, write_model
from bestmove_cli.models.switching import describe_switch, expect_option, reason_option
from bestmove_cli.models.waiting import wait_for_workers, wait_option
from bestmove_cli.output import (
    describe_grade,
    describe_verdict,
    print_json,
    print_lines,
    print_result,
)
from bestmove_cli.registries import chosen_registry, local_registry
from bestmove_registry.cards import card_path, read_card
from bestmove_registry.records import ACTIVE, Record, Switch


def describe_push(record: Record, new: bool) -> str:
    stored = "Stored" if new else "These bytes are already stored"
    return f"{stored} as version {record.version} of {record.game}."


@click.command()
@game_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--activate", is_flag=True, help="Then switch to it; exit with 3 if the gate refuses."
)
@reason_option
@expect_option
@wait_option
@json_option
def push(
    game: AnyGame,
    file: Path,
    activate: bool,
    reason: str | None,
    expect: int | None,
    wait: bool,
    as_json: bool,
) -> None:
    """Check, grade and store FILE as a new version. It is safe to retry.

    NAME.json beside NAME.onnx goes along as its card.
    """
    if (reason or wait or expect is not None) and not activate:
        raise click.UsageError("--reason, --expect and --wait describe a switch. Add --activate.")
    registry = chosen_registry()
    record, new = registry.push(game, read_model(file), read_card(file))
    if new and not record.card:
        click.echo(f"It has no card; one would be read from {card_path(file)}.", err=True)
    if not as_json:
        verdict = [] if activate else [describe_verdict(record.gate)]
        print_lines(describe_push(record, new), describe_grade(record.grade), *verdict)

    switch: Switch | None = None
    try:
        if activate:
            switch = registry.switch(game, ACTIVE, record.version, expect=expect, reason=reason)
    finally:
        if as_json:  # a job that the gate fails still needs to know what was stored
            print_json(vars(record) | ({"switch": switch} if activate else {}))
    if switch and not as_json:
        print_lines(describe_switch(game, switch))
    if switch and wait:
        wait_for_workers(registry, game, switch)


@click.command()
@game_argument
@click.argument("version", default=ACTIVE, callback=read_version)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The ONNX file to write, with its card beside it.  [default: GAME-VERSION.onnx]",
)
@json_option
def pull(game: AnyGame, version: int | str, out: Path | None, as_json: bool) -> None:
    """Write the file and the card of VERSION, which may be an alias and is `active` by default."""
    record, model = chosen_registry().fetch(game, version)
    files = write_model(
        model_destination(out, f"{game.id}-{record.version}.onnx"), model, record.card
    )
    said = f"Wrote version {record.version} to {files['model']} and {files['card']}."
    print_result(as_json, files | {"version": record.version, "digest": record.digest}, said)


@click.command()
@game_argument
@click.option("--keep", type=click.IntRange(min=0), required=True, help="How many of the newest.")
@click.option(
    "--rollbacks",
    type=click.IntRange(min=1),
    help="How many rollbacks in a row must stay possible.  [default: all]",
)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@json_option
def prune(game: AnyGame, keep: int, rollbacks: int | None, dry_run: bool, as_json: bool) -> None:
    """Delete old versions for good, sparing those that an alias or a rollback needs."""
    pruned = local_registry().prune(game, keep, rollbacks=rollbacks, dry_run=dry_run)
    numbers = ", ".join(f"version {each}" for each in pruned) or "no version"
    said = f"{'Would delete' if dry_run else 'Deleted'} {numbers} of {game.id}."
    print_result(as_json, {"pruned": pruned, "dry_run": dry_run}, said)
