"""Drives a run to its end, and keeps its checkpoint."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from time import monotonic
from typing import Any

import click

from bestmove.games.game import AnyGame, Puzzle
from bestmove_cli.shared.sources import NamedModel
from bestmove_cli.train.options import check_same, plan_from_flags
from bestmove_cli.train.progress import DISPLAYS
from bestmove_training.checkpoints import read_checkpoint, write_checkpoint
from bestmove_training.distributed import ProcessGroup
from bestmove_training.loop import Run
from bestmove_training.network.parents import read_parent
from bestmove_training.plans import flag
from bestmove_training.settings import SHAPE, Parent
from bestmove_training.starting import start_run

CHECKPOINT_SECONDS = 20
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def begin_run(
    source: NamedModel | None,
    game: AnyGame,
    given: dict[str, Any],
    device: str,
    group: ProcessGroup,
) -> Run:
    if isinstance(game, Puzzle) and game.hopeless(game.opening):
        click.echo(
            f"No play solves the opening of {game.id}. Is its `goal` the right one?", err=True
        )
    if not source:
        return start_run(plan_from_flags(game, given, None), device, group)
    network = read_parent(game, source.model)
    shape = {name: getattr(network, name) for name in SHAPE}
    for name, value in shape.items():
        if given.get(name, value) != value:
            raise click.UsageError(
                f"A run keeps the shape of the model that it starts from. In {source.name}, "
                f"{flag(name)} is {value}, not {given[name]}. Leave it out."
            )
    parent = Parent(source.digest, source.record.version if source.record else None)
    return start_run(plan_from_flags(game, given | shape, parent), device, group, network)


def resume_run(
    checkpoint: Path, game: AnyGame, given: dict[str, Any], device: str, group: ProcessGroup
) -> Run:
    plan, learned, progress = read_checkpoint(checkpoint, group.from_leader(checkpoint.read_bytes))
    check_same(plan, game, given)
    if group.leads:
        click.echo(f"Resuming after round {progress.rounds} of {plan.settings.rounds}.", err=True)
    run = start_run(plan, device, group)
    run.learner.load(learned)
    run.progress = progress
    return run


def run_to_end(run: Run, checkpoint: Path, display: str) -> None:
    """Train until the run ends or is stopped, writing checkpoints on the way.

    The last checkpoint is left for the caller to delete once the result is safe.
    """
    total, due = run.plan.settings.rounds, monotonic() + CHECKPOINT_SECONDS
    leads, stopped = run.group.leads, False
    showing = DISPLAYS[display](run) if leads else nullcontext(lambda: None)
    with _noting_stops() as stops, showing as show:
        for _ in run:
            show()
            if stopped := any(run.group.gather(bool(stops))):
                break
            if leads and monotonic() > due:
                write_checkpoint(checkpoint, run)
                due = monotonic() + CHECKPOINT_SECONDS
        if not leads:
            return
        write_checkpoint(checkpoint, run)
    if stopped or stops:
        raise click.ClickException(
            f"Stopped after round {run.progress.rounds} of {total}, which {checkpoint} holds. "
            "To go on, give the same command with --resume."
        )
    run.finish()


@contextmanager
def _noting_stops() -> Iterator[list[int]]:
    """Record stop signals instead of exiting: a run stopped mid-round could not be resumed."""
    stops: list[int] = []
    before = {
        stop: signal.signal(stop, lambda number, frame: stops.append(number))
        for stop in STOPS
        if signal.getsignal(stop) != signal.SIG_IGN  # as under nohup
    }
    try:
        yield stops
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
