"""`bestmove train`"""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bestmove.games.interface import AnyGame
from bestmove.grading.grades import grade
from bestmove.network import Network
from bestmove_cli.arguments import game_argument, json_option
from bestmove_cli.files import destination, write_model
from bestmove_cli.models.storing import describe_push
from bestmove_cli.output import describe_grade, describe_verdict, print_result
from bestmove_cli.registries import chosen_registry
from bestmove_training.card import make_card
from bestmove_training.settings import DEFAULTS, Hyperparameters, Point, method_for

if TYPE_CHECKING:
    from bestmove_training.networks import ValueNetwork

POSITIVE = click.IntRange(min=1)
WIDTH: click.ParamType[int] = click.IntRange(1, 2048)


def _widths(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    return tuple(WIDTH(width, param, ctx) for width in text.split(","))


def _rate(ctx: click.Context, param: click.Parameter, rate: float | None) -> float | None:
    if rate is not None and not 0 < rate <= 1:  # click's own range lets NaN through
        raise click.BadParameter("It must be above 0, and at most 1.")
    return rate


@click.command()
@game_argument
@click.option("--method", type=click.Choice(list(DEFAULTS)), help="Each game has one: its default.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**63 - 1), help="Same seed, same file.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The ONNX file to write, with its card beside it.  [default: GAME.onnx]",
)
@click.option("--name", help="A label for the card.  [default: the file's name]")
@click.option("--hidden", callback=_widths, metavar="N,N", help="The hidden layers' widths.")
@click.option("--rounds", type=POSITIVE, help="How long to train.")
@click.option("--learning-rate", type=float, callback=_rate, help="At its peak.")
@click.option("--batch-size", type=POSITIVE, help="Positions for each step of the optimiser.")
@click.option("--push", is_flag=True, help="Also store it in the registry, as `models push` does.")
@json_option
def train(
    game: AnyGame,
    method: str | None,
    seed: int,
    out: Path | None,
    name: str | None,
    push: bool,
    as_json: bool,
    **tuning: Any,
) -> None:
    """Train a value network, and write it as an ONNX file with its card.

    Solitaire learns by self-play (td), and tic-tac-toe from minimax labels (supervised).
    """
    if method not in (None, method_for(game)):
        raise click.UsageError(f"{game.id} is trained with --method {method_for(game)}.")
    if not (find_spec("torch") and find_spec("onnxscript")):
        raise click.ClickException(
            "Training needs the `train` extra. In a clone of bestmove, run `make train-setup`, "
            'or `pip install ".[train]"` for an environment of your own.'
        )
    from bestmove_training.export import export

    out = destination(out, f"{game.id}.onnx")
    if registry := chosen_registry() if push else None:
        registry.workers()  # a wrong address or token is told now, and not after the run
    given = {setting: value for setting, value in tuning.items() if value is not None}
    settings = replace(DEFAULTS[method_for(game)], **given)
    network, curve = _train_with_bar(game, settings, seed)

    model = export(game, network)
    card = make_card(game, name or out.stem, settings, seed, curve)
    files = write_model(out, model, card)
    wrote = f"Wrote {files['model']} and {files['card']}."
    if registry:
        click.echo(wrote, err=True)  # whatever becomes of the push
        record, new = registry.push(game, model, card)
        said = (
            describe_push(record, new),
            describe_grade(record.grade),
            describe_verdict(record.gate),
        )
        pushed = {"grade": record.grade, "version": record.version, "gate": record.gate}
        print_result(as_json, files | pushed, *said)
    else:
        measured = grade(Network(game, model))
        print_result(as_json, files | {"grade": measured}, wrote, describe_grade(measured))


def _train_with_bar(
    game: AnyGame, settings: Hyperparameters, seed: int
) -> tuple["ValueNetwork", list[Point]]:
    from rich.console import Console
    from rich.progress import Progress

    from bestmove_training import loop

    curve: list[Point] = []
    with Progress(
        *Progress.get_default_columns(), "{task.fields[figures]}", console=Console(stderr=True)
    ) as bar:
        task = bar.add_task(f"Training {game.id}", total=settings.rounds, figures="")

        def report(point: Point) -> None:
            curve.append(point)
            figures = (f"{name} {value:.3f}" for name, value in point.items() if name != "round")
            bar.update(task, advance=1, figures="  ".join(figures))

        return loop.train(game, settings, seed, report), curve
