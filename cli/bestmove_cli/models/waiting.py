"""`--wait`"""

from time import monotonic, sleep

import click

from bestmove.games.interface import AnyGame
from bestmove_cli.output import printable
from bestmove_registry.interface import Registry
from bestmove_registry.records import Switch

WAIT_SECONDS = 30  # longer than it takes to give up on a worker that has died
ROLL_CALL_SECONDS = 3  # just after an outage of the database, no worker has been heard from yet
POLL_SECONDS = 0.2

wait_option = click.option("--wait", is_flag=True, help="Return once every live worker serves it.")


def wait_for_workers(registry: Registry, game: AnyGame, switch: Switch) -> None:
    started = monotonic()
    while True:
        workers, waited = registry.workers(), monotonic() - started
        behind = [each for each in workers if each.serving.get(game.id) != switch.version]
        if not behind and (workers or waited > ROLL_CALL_SECONDS):
            done = f"Every worker serves it: {len(workers)} of {len(workers)}."
            click.echo(done if workers else "No worker is running on this registry.", err=True)
            return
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
