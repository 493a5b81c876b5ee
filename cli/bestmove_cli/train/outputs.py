"""The files of a run, settled before it starts."""

from pathlib import Path
from typing import NamedTuple

import click

from bestmove.games.interface import AnyGame
from bestmove_cli.files import destination, model_destination

BESIDE = Path("OUT.png")  # what a bare `--plot` stands for


class Outputs(NamedTuple):
    name: str  # for the card, unless it is given one
    out: Path | None  # a model, or a table's card if that is wanted
    plot: Path | None
    checkpoint: Path


NOWHERE = Outputs("", None, None, Path("the checkpoint"))  # for a process that does not lead


def settle_outputs(
    game: AnyGame, out: Path | None, plot: Path | None, *, table: bool, resume: bool
) -> Outputs:
    if not table:
        out = model_destination(out, f"{game.id}.onnx")
    elif out and out.suffix.lower() != ".json":
        raise click.UsageError("A table is never exported. To keep its card, give --out FILE.json.")
    base = destination(out or Path(f"{game.id}-table.json"), "", ".onnx", ".json")
    if plot:
        plot = base.with_suffix(".png") if plot == BESIDE else plot
        destination(plot, "", ".png", ".svg", ".pdf")

    checkpoint = base.with_name(f"{base.name}.checkpoint")
    if resume and not checkpoint.exists():
        raise click.UsageError(f"There is no {checkpoint} to resume. Give the stopped run's --out.")
    if checkpoint.exists() and not resume:
        raise click.UsageError(f"{checkpoint} holds a stopped run. Add --resume, or delete it.")
    return Outputs(base.stem, out, plot, checkpoint)
