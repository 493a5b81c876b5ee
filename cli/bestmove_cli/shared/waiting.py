"""`--wait`: waits until every live worker serves the result of a switch."""

from collections.abc import Callable
from time import monotonic, sleep

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.output import printable
from bestmove_registry.interface import Registry
from bestmove_registry.records import Switch, Worker

WAIT_SECONDS = 30  # longer than it takes to give up on a worker that has died
ROLL_CALL_SECONDS = 3  # for a first heartbeat, since a database outage leaves none
POLL_SECONDS = 0.2

wait_option = click.option("--wait", is_flag=True, help="Return once every live worker serves it.")


def wait_for_workers(registry: Registry, game: AnyGame, switch: Switch) -> None:
    """Return once the workers serve the switch's version, and no longer the one it took out."""

    def follows(worker: Worker) -> bool:
        lingers = (game.id, switch.previous) in worker.rolling_out.items()
        return worker.serving.get(game.id) == switch.version and not lingers

    _wait(registry, game, follows)


def wait_for_rollout(registry: Registry, game: AnyGame, version: int) -> None:
    """Return once the workers give the version its share, or every player."""
    _wait(registry, game, lambda x: version in (x.rolling_out.get(game.id), x.serving.get(game.id)))


def _wait(registry: Registry, game: AnyGame, follows: Callable[[Worker], bool]) -> None:
    started = monotonic()
    while True:
        workers, waited = registry.workers(), monotonic() - started
        behind = [each for each in workers if not follows(each)]
        if workers and not behind:
            click.echo(f"Every worker serves it: {len(workers)} of {len(workers)}.", err=True)
            return
        if not workers and waited > ROLL_CALL_SECONDS:
            raise click.ClickException(
                "Any switch stands, but no worker serves this registry. Check that the service is "
                "running, and that BESTMOVE_HOME or BESTMOVE_REGISTRY is the same as its own."
            )
        if waited > WAIT_SECONDS:
            lines = [
                f"The switch stands, but after {WAIT_SECONDS} s not every worker has followed.",
                *(
                    " ".join([f"  {each.id} serves {each.serving.get(game.id)}.", *each.faults])
                    for each in behind
                ),
            ]
            raise click.ClickException("\n".join(map(printable, lines)))
        sleep(POLL_SECONDS)
