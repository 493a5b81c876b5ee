"""`bestmove models upgrade`"""

from typing import Any

import click

from bestmove import __version__
from bestmove.games import built_in_games
from bestmove.games.game import AnyGame
from bestmove.starters import starter
from bestmove_cli.models.push import describe_push
from bestmove_cli.shared.arguments import GameType, json_option
from bestmove_cli.shared.judging import with_verdict
from bestmove_cli.shared.output import describe_verdict, print_json, print_lines
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.switching import describe_switch, make_active
from bestmove_registry.errors import GateFailed
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE

REFUSED = 3  # the exit code, as for any switch that the gate stops


@click.command()
@click.argument("game", type=GameType(), required=False)
@click.option(
    "--activate", is_flag=True, help="Then switch to each; exit with 3 if the gate refuses any."
)
@json_option
def upgrade(game: AnyGame | None, activate: bool, as_json: bool) -> None:
    """Store this release's starter of GAME, or of every game, where it is new."""
    registry, results = chosen_registry(), {}
    for each in [game] if game else built_in_games():
        results[each.id], said = _upgrade(registry, each, activate)
        if not as_json:
            print_lines(said)
    if as_json:
        print_json(results)
    if activate and not all(
        each["gate"]["passed"] or each["superseded"] for each in results.values()
    ):
        raise click.exceptions.Exit(REFUSED)


def _upgrade(registry: Registry, game: AnyGame, activate: bool) -> tuple[dict[str, Any], str]:
    shipped = starter(game)
    record, new = registry.push(game, shipped.model, shipped.card)
    active = registry.record(game, ACTIVE).version
    if active < record.version:
        record = with_verdict(registry, game, record)
    gate, switch = record.gate, None
    rollout = registry.listing(game, limit=1).rollout
    if active >= record.version:  # never replace a newer version with the starter
        said = "It is active." if active == record.version else f"The newer version {active} stays."
    elif activate and rollout and rollout["version"] != record.version:
        said = f"Version {rollout['version']} is being rolled out, so nothing was switched."
    elif activate:
        reason = f"the starter of bestmove {__version__}"
        try:
            switch = make_active(registry, game, record.version, expect=active, reason=reason)
            said = describe_switch(game, switch)
        except GateFailed as refusal:
            gate = {**gate, "passed": False, "gain": False, "reasons": refusal.findings["reasons"]}
            said = describe_verdict(gate)
    else:
        said = describe_verdict(gate)
    result = {"version": record.version, "new": new, "gate": gate, "switch": switch}
    return result | {"superseded": active > record.version}, f"{describe_push(record, new)} {said}"
