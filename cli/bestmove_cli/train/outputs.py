"""The files that a run will write, chosen and checked before it starts."""

from pathlib import Path
from typing import NamedTuple

import click

from bestmove.games.game import AnyGame
from bestmove_cli.shared.cards import card_beside
from bestmove_cli.shared.files import OutputFile, named, named_or_default

BESIDE = Path("(beside the model)")  # what a bare `--plot` stands for
PLOT_TITLE = "A learning curve from bestmove train"  # in a plot's metadata


class Outputs(NamedTuple):
    name: str  # for the card, unless it is given one
    checkpoint: Path
    model: OutputFile | None = None  # a table has none
    card: OutputFile | None = None
    plot: OutputFile | None = None


NOWHERE = Outputs("", Path("the checkpoint"))  # under torchrun, only rank 0 writes files


def settle_outputs(
    game: AnyGame, out: Path | None, plot: Path | None, *, table: bool, resume: bool
) -> Outputs:
    model: OutputFile | None
    card: OutputFile | None
    if not table:
        model = named_or_default(out, f"{game.id}.onnx")
        base, card = model.path, card_beside(model)
    elif out and out.suffix.lower() != ".json":
        raise click.UsageError("A table is never exported. To keep its card, give --out FILE.json.")
    else:
        base, model = out or Path(f"{game.id}-table.json"), None
        card = named(out, ".json") if out else None

    checkpoint = base.with_name(f"{base.name}.checkpoint")
    if resume and not checkpoint.exists():
        raise click.UsageError(f"There is no {checkpoint} to resume. Give the stopped run's --out.")
    if checkpoint.exists() and not resume:
        raise click.UsageError(f"{checkpoint} holds a stopped run. Add --resume, or delete it.")
    return Outputs(base.stem, checkpoint, model, card, _plot(plot, base) if plot else None)


def _plot(plot: Path, base: Path) -> OutputFile:
    if plot != BESIDE:
        return named(plot, ".png", ".svg", ".pdf")
    return OutputFile(
        base.with_suffix(".png"), _is_our_plot, "Move it, or give --plot a file's name."
    )


def _is_our_plot(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return PLOT_TITLE.encode() in file.read(1024)
