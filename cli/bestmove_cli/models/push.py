"""`bestmove models push`"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from bestmove.games.game import AnyGame
from bestmove.loading import read_model
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.cards import own_card
from bestmove_cli.shared.judging import judged, through_gate, with_verdict
from bestmove_cli.shared.output import (
    describe_grade,
    describe_verdict,
    print_json,
    print_lines,
    printable,
)
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import (
    describe_rollout,
    describe_switch,
    expect_option,
    make_active,
    reason_option,
)
from bestmove_cli.shared.waiting import wait_for_rollout, wait_for_workers, wait_option
from bestmove_registry.arguments import check_rollout
from bestmove_registry.cards import card_path, card_warning, read_card
from bestmove_registry.errors import Conflict
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Record, Rollout, Switch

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
@click.option("--rollout", is_flag=True, help="Or else begin its automatic rollout.")
@click.option(
    "--if-gain", is_flag=True, help="Go live only if it is clearly better; else exit with 0."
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
    rollout: bool,
    if_gain: bool,
    reason: str | None,
    expect: int | None,
    wait: bool,
    as_json: bool,
) -> None:
    """Check, grade and store FILE as a new version. It is safe to retry.

    NAME.json beside NAME.onnx goes along as its card if `train` or `pull` wrote it.
    """
    _check_flags(game, activate, rollout, bool(reason or wait or if_gain or expect is not None))
    registry = chosen_registry()
    sent = read_card(card) if card else _card_beside(file)
    record, new = registry.push(game, read_model(file), sent)
    if (warning := card_warning(sent, record)) or (sent and not new):
        click.echo(warning.get("warning", "Its card is the one that was sent."), err=True)
    say = (lambda *lines: None) if as_json else print_lines
    say(describe_push(record, new), describe_grade(record.grade))

    switch: Switch | None = None
    begun: Rollout | None = None
    try:
        record = _judge(registry, game, record, needed=activate or rollout)
        is_active = _active(registry, game) == record.version
        if not (activate or rollout):
            say(describe_verdict(record.gate))
        elif if_gain and not record.gate["gain"] and not is_active:
            say(describe_verdict(record.gate), "It is no gain, so nothing was switched.")
        else:
            if record.gate["passed"]:  # a failure is explained by the refusal below
                say(describe_verdict(record.gate))
            if not new:
                _check_retry(registry, game, record, expect, completes=activate)
            if if_gain and expect is None and record.gate["match"]:
                expect = record.gate["match"]["against"]  # the gain was measured against this one
            if activate or is_active:
                switch = make_active(registry, game, record.version, expect=expect, reason=reason)
                say(describe_switch(game, switch))
            else:
                begun = _roll_out(registry, game, record.version, expect, reason)
                say(describe_rollout(game, begun))
    finally:
        if as_json:  # a job that the gate fails still needs to know what was stored
            done = {"switch": switch} if activate else {"rollout": begun} if rollout else {}
            print_json(vars(record) | warning | done)
    if wait:
        _wait(registry, game, switch, begun)


def _wait(registry: Registry, game: AnyGame, switch: Switch | None, begun: Rollout | None) -> None:
    if begun:
        wait_for_rollout(registry, game, begun["version"])
    else:
        wait_for_workers(registry, game, switch or Switch(ACTIVE, _active(registry, game), None))


def _check_flags(game: AnyGame, activate: bool, rollout: bool, describes_switch: bool) -> None:
    if activate and rollout:
        raise click.UsageError("Give either --activate or --rollout.")
    if describes_switch and not (activate or rollout):
        raise click.UsageError(
            "--if-gain, --reason, --expect and --wait describe a switch. Add --activate or "
            "--rollout."
        )
    if rollout:
        check_rollout(game, None, auto=True, hours=None)


def _roll_out(
    registry: Registry, game: AnyGame, version: int, expect: int | None, reason: str | None
) -> Rollout:
    """Begin an automatic rollout. One that is on stays as it is: an operator may have paused it."""
    if (current := registry.listing(game, limit=1).rollout) and current["version"] == version:
        return current
    change = partial(registry.roll_out, game, version, auto=True, expect=expect, reason=reason)
    return through_gate(registry, game, version, change)


def _active(registry: Registry, game: AnyGame) -> int | None:
    return registry.listing(game, limit=1).aliases.get(ACTIVE)


def _judge(registry: Registry, game: AnyGame, record: Record, *, needed: bool) -> Record:
    if needed and game.exam.by_match:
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


def _check_retry(
    registry: Registry, game: AnyGame, record: Record, expect: int | None, *, completes: bool
) -> None:
    """Refuse to complete a rollout or replace a newer version, as a rerun CI job would."""
    listing = registry.listing(game, limit=1)
    active, rollout = listing.aliases.get(ACTIVE, 0), listing.rollout
    command = f"`bestmove models activate {game.id} {record.version}`"
    if completes and rollout and rollout["version"] == record.version:
        raise Conflict(
            f"Version {record.version} is being rolled out, to {rollout['percent']}% of the "
            f"players, and stays so. To complete that on purpose, run {command}."
        )
    if record.gate["passed"] and active > record.version and expect is None:
        raise Conflict(
            f"The newer version {active} is active, and stays. To go back on purpose, run "
            f"{command}."
        )
