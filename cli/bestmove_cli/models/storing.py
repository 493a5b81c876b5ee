"""The commands that put versions in a registry, copy them out and delete them."""

from pathlib import Path
from typing import Any

import click

from bestmove.games.interface import AnyGame
from bestmove.loading import read_model
from bestmove_cli.arguments import game_argument, json_option, read_version
from bestmove_cli.cards import card_beside, card_file, own_card
from bestmove_cli.files import named_or_default
from bestmove_cli.models.judging import judged, with_verdict
from bestmove_cli.models.switching import describe_switch, expect_option, make_active, reason_option
from bestmove_cli.models.waiting import wait_for_workers, wait_option
from bestmove_cli.output import (
    describe_grade,
    describe_verdict,
    print_json,
    print_lines,
    print_result,
    printable,
)
from bestmove_cli.registries import chosen_registry, local_registry
from bestmove_registry.cards import card_path, card_warning, read_card
from bestmove_registry.errors import Conflict
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Record, Switch

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def describe_push(record: Record, new: bool) -> str:
    stored = "Stored" if new else "These bytes are already stored"
    return f"{stored} as version {record.version} of {record.game}."


@click.command()
@game_argument
@click.argument("file", type=FILE)
@click.option("--card", type=FILE, help="A JSON file to store as its card, which anyone may read.")
@click.option(
    "--activate", is_flag=True, help="Then switch to it; exit with 3 if the gate refuses."
)
@click.option(
    "--if-gain", is_flag=True, help="Switch only if it is clearly better; else exit with 0."
)
@reason_option
@expect_option
@wait_option
@json_option
def push(
    game: AnyGame,
    file: Path,
    card: Path | None,
    activate: bool,
    if_gain: bool,
    reason: str | None,
    expect: int | None,
    wait: bool,
    as_json: bool,
) -> None:
    """Check, grade and store FILE as a new version. It is safe to retry.

    NAME.json beside NAME.onnx goes along as its card if `train` or `pull` wrote it.
    """
    if (reason or wait or if_gain or expect is not None) and not activate:
        raise click.UsageError(
            "--if-gain, --reason, --expect and --wait describe a switch. Add --activate."
        )
    registry = chosen_registry()
    sent = read_card(card) if card else _card_beside(file)
    record, new = registry.push(game, read_model(file), sent)
    if (warning := card_warning(sent, record)) or (sent and not new):
        click.echo(warning.get("warning", "Its card is the one that was sent."), err=True)
    say = (lambda *lines: None) if as_json else print_lines
    say(describe_push(record, new), describe_grade(record.grade))

    switch: Switch | None = None
    try:
        record = _judge(registry, game, record, needed=activate)
        wanted = activate and (record.gate["gain"] or not if_gain)
        if record.gate["passed"] or not wanted:  # or else the refusal says why
            say(describe_verdict(record.gate))
        if wanted:
            if not new and expect is None:
                _check_not_superseded(registry, game, record)
            if if_gain and expect is None and record.gate["match"]:
                expect = record.gate["match"]["against"]  # it is a gain over that one alone
            switch = make_active(registry, game, record.version, expect=expect, reason=reason)
    finally:
        if as_json:  # a job that the gate fails still needs to know what was stored
            print_json(vars(record) | warning | ({"switch": switch} if activate else {}))
    if activate:
        say(describe_switch(game, switch) if switch else "It is no gain, so nothing was switched.")
    if switch and wait:
        wait_for_workers(registry, game, switch)


def _judge(registry: Registry, game: AnyGame, record: Record, *, needed: bool) -> Record:
    if needed and game.judged_by_match:
        return judged(registry, game, record.version)
    return with_verdict(registry, game, record)


def _card_beside(model: Path) -> dict[str, Any]:
    path = card_path(model)
    if (card := own_card(path)) is None and path.exists():
        click.echo(
            f"{printable(str(path))} is not a card from `train` or `pull`, so it is not sent. "
            "To publish it as the card, give it with --card.",
            err=True,
        )
    return card or {}


def _check_not_superseded(registry: Registry, game: AnyGame, record: Record) -> None:
    """An old CI job that is run again must not put its model back."""
    active = registry.listing(game, limit=1).aliases.get(ACTIVE, 0)
    if record.gate["passed"] and active > record.version:
        raise Conflict(
            f"The newer version {active} is active, and stays. To go back on purpose, run "
            f"`bestmove models activate {game.id} {record.version}`."
        )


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
    model_file = named_or_default(out, f"{game.id}-{record.version}.onnx")
    card = card_beside(model_file)
    model_file.write(model)
    card.write(card_file(record.card))
    files = {"model": str(model_file), "card": str(card)}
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
    """Delete old versions for good, sparing those that an alias, a rollback or the gate needs."""
    pruned = local_registry().prune(game, keep, rollbacks=rollbacks, dry_run=dry_run)
    numbers = ", ".join(f"version {each}" for each in pruned) or "no version"
    said = f"{'Would delete' if dry_run else 'Deleted'} {numbers} of {game.id}."
    print_result(as_json, {"pruned": pruned, "dry_run": dry_run}, said)
