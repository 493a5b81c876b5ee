"""`bestmove train`. It imports torch only after checking its flags."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import click

from bestmove.errors import BestmoveError
from bestmove.games.game import AnyGame
from bestmove_cli.models.push import describe_push
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.extras import require_train_extra
from bestmove_cli.shared.judging import with_verdict
from bestmove_cli.shared.output import describe_verdict, print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.sources import NamedModel, find_source
from bestmove_cli.train.options import PLAN, plan_from_flags, read_config
from bestmove_cli.train.outputs import BESIDE, NOWHERE, settle_outputs
from bestmove_registry.cards import card_warning
from bestmove_registry.interface import Registry
from bestmove_training.settings import Parent

FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command(params=list(PLAN))
@game_argument
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=read_config,
    is_eager=True,
    expose_value=False,
    help="A TOML file with any of the flags above. A flag overrides it.",
)
@click.option(
    "--out", type=FILE, help="The ONNX file, with its card beside it.  [default: GAME.onnx]"
)
@click.option("--name", help="A label for the card.  [default: the file's name]")
@click.option(
    "--plot",
    type=FILE,
    is_flag=False,
    flag_value=BESIDE,
    help="Draw the learning curve: beside the model, or in this .png, .svg or .pdf file.",
)
@click.option("--resume", is_flag=True, help="Go on from the checkpoint beside --out.")
@click.option(
    "--device",
    type=click.Choice(["cpu", "auto", "cuda", "mps"]),
    default="cpu",
    help="Where the network trains; auto takes a GPU if there is one.",
)
@click.option("--push", is_flag=True, help="Also store it in the registry, as `models push` does.")
@click.option("--no-grade", is_flag=True, help="Skip the exam, unless --push needs it.")
@click.option(
    "--progress",
    type=click.Choice(["bar", "json"]),
    default="bar",
    help="On standard error: a bar, or a line of JSON for each round.",
)
@json_option
def train(
    game: AnyGame,
    out: Path | None,
    name: str | None,
    plot: Path | None,
    resume: bool,
    device: str,
    push: bool,
    no_grade: bool,
    progress: str,
    as_json: bool,
    **flags: Any,
) -> None:
    """Train a value network, and write it as an ONNX file with its card.

    td learns by self-play, and supervised from the labels of an exact solver or, in chess, of
    Stockfish. table is a baseline that is graded but never exported. Each has its own defaults,
    which the card records. With --from, a run goes on from a model, and keeps its shape.
    Under torchrun, the processes share one run.
    """
    given = {flag: value for flag, value in flags.items() if value is not None}
    start_from = given.get("from")
    if not resume:
        plan_from_flags(game, given, Parent("") if start_from is not None else None)
    if (table := given.get("method") == "table") and push:
        raise click.UsageError("A table is never served, so it cannot be pushed.")
    require_train_extra()
    leads = os.environ.get("RANK", "0") == "0" or "TORCHELASTIC_RUN_ID" not in os.environ
    outputs = settle_outputs(game, out, plot, table=table, resume=resume) if leads else NOWHERE
    open_registry = cache(chosen_registry)
    if registry := open_registry() if push and leads else None:
        registry.workers()  # fail on a wrong address or token before the run, not after
    source = None  # a resumed run takes its weights from the checkpoint, as an alias may have moved
    if start_from is not None and leads and not resume:
        source = find_source(game, start_from, open_registry)

    from bestmove_cli.train.results import (
        describe_grades,
        describe_run,
        grade_parent,
        grade_run,
        write_run,
    )
    from bestmove_cli.train.running import begin_run, resume_run, run_to_end
    from bestmove_training.card import make_card
    from bestmove_training.distributed import joined_group

    with joined_group() as group:
        run = (
            resume_run(outputs.checkpoint, game, given, device, group)
            if resume
            else begin_run(group.from_leader(lambda: source), game, given, device, group)
        )
        run_to_end(run, outputs.checkpoint, progress)
    if not leads:
        return
    card = make_card(run, name or outputs.name)
    model, files = write_run(run, outputs, card)
    result: dict[str, Any] = files | {"training": card["training"]}
    said = [f"Wrote {' and '.join(files.values())}."] if files else []
    verdict = []
    if registry and not run.failed:
        click.echo(said[0], err=True)  # name the files first, in case the push fails
        record, new = registry.push(game, model, card)
        record = with_verdict(registry, game, record)
        result |= {"grade": record.grade, "version": record.version, "gate": record.gate}
        result |= (warning := card_warning(card, record))
        said = [describe_push(record, new), *warning.values()]
        verdict = [describe_verdict(record.gate)]
    elif not no_grade:
        result["grade"] = grade_run(run, model)
    if "grade" in result and run.plan.parent:
        source = source or _find_again(game, run.plan.parent, start_from, open_registry)
        result["parent_grade"] = source and grade_parent(game, source)
    said += describe_grades(result.get("grade"), result.get("parent_grade"))
    print_result(as_json, result, describe_run(run), *said, *verdict)
    if run.failed:
        unpushed = ", so nothing was pushed" if push else ""
        raise click.ClickException(f"The run missed its goal{unpushed}. Give it more --rounds.")


def _find_again(
    game: AnyGame, parent: Parent, start_from: str | None, registry: Callable[[], Registry]
) -> NamedModel | None:
    """Fetch a resumed run's parent for grading. The checkpoint has only its digest and version."""
    if word := parent.version or start_from:
        with suppress(BestmoveError, OSError):
            if (source := find_source(game, str(word), registry)).digest == parent.digest:
                return source
    click.echo(f"The parent, {parent.digest}, is not at hand to be graded.", err=True)
    return None
