"""Shows a run's progress on standard error. Each display yields a function to call each round."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
import orjson
from rich.console import Console
from rich.progress import Progress, TextColumn

from bestmove_training.loop import Run

# The learning curve's figures that are shown beside the bar, and their formats.
SHOWN = {"loss": "loss {:.3g}", "pegs_left": "{:.1f} pegs left", "losses": "{:.0%} of games lost"}


@contextmanager
def as_bar(run: Run) -> Iterator[Callable[[], None]]:
    columns = *Progress.get_default_columns(), TextColumn("{task.fields[figures]}")
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(
            f"Training {run.plan.game.id}", total=run.plan.settings.rounds, figures=""
        )

        def show() -> None:
            latest = run.progress.curve[-1] if run.progress.curve else {}
            figures = ", ".join(
                SHOWN[name].format(latest[name]) for name in SHOWN if name in latest
            )
            bar.update(task, completed=run.progress.rounds, figures=figures)

        yield show


@contextmanager
def as_json(run: Run) -> Iterator[Callable[[], None]]:
    def show() -> None:
        done = run.progress.rounds
        point = next((each for each in run.progress.curve if each["round"] == done), None)
        line = {"round": done, "rounds": run.plan.settings.rounds, "point": point}
        click.echo(orjson.dumps(line, option=orjson.OPT_SERIALIZE_NUMPY), err=True)

    yield show


DISPLAYS = {"bar": as_bar, "json": as_json}
