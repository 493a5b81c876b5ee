"""Writes, grades and describes what a finished run has made."""

from io import BytesIO
from typing import Any

import click

from bestmove.games.game import AnyGame
from bestmove.grading.grades import Grade, grade
from bestmove.network.runtime import Network
from bestmove_cli.shared.cards import card_file
from bestmove_cli.shared.output import describe_grade
from bestmove_cli.shared.sources import NamedModel
from bestmove_cli.train.outputs import PLOT_TITLE, Outputs
from bestmove_registry.gate import is_current
from bestmove_training.goals import describe_goal
from bestmove_training.loop import Run
from bestmove_training.network.export import export
from bestmove_training.network.fitting import NetworkLearner


def write_run(run: Run, outputs: Outputs, card: dict[str, Any]) -> tuple[bytes, dict[str, str]]:
    """Write the run's files. Returns the model's bytes (empty for a table) and the paths."""
    model = b""
    if isinstance(learner := run.learner, NetworkLearner):
        model = export(learner.network, learner.settings.logit_scale)
    plot = _plot(run, card, outputs.plot.path.suffix[1:]) if outputs.plot else b""
    files = {}
    try:
        for name, output, content in (
            ("model", outputs.model, model),
            ("card", outputs.card, card_file(card)),
            ("plot", outputs.plot, plot),
        ):
            if output:
                output.write(content)
                files[name] = str(output)
    except click.ClickException as error:
        way_out = f"{outputs.checkpoint} holds the run: finish it with --resume and --out."
        raise click.ClickException(f"{error.message} {way_out}") from None
    outputs.checkpoint.unlink()
    return model, files


def _plot(run: Run, card: dict[str, Any], kind: str) -> bytes:
    from bestmove_training.plots import draw_curves

    curves = {card["method"]: card["curve"]} | run.learner.reference_curves(run.progress.rounds)
    image = BytesIO()
    figure = draw_curves(f"{card['game']}: {card['name']}", curves)
    figure.savefig(image, format=kind, metadata={"Title": PLOT_TITLE})
    return image.getvalue()


def grade_run(run: Run, model: bytes) -> Grade:
    return grade(Network(run.plan.game, model) if model else run.learner)


def grade_parent(game: AnyGame, parent: NamedModel) -> Grade:
    if parent.record and is_current(game, parent.record.grade):
        return parent.record.grade
    return grade(Network(game, parent.model))


def describe_grades(ours: Grade | None, parents: Grade | None) -> list[str]:
    if not (ours and parents):
        return [describe_grade(ours)] if ours else []
    lines = [f"This model: {describe_grade(ours)}", f"Its parent: {describe_grade(parents)}"]
    if ours["score"] < parents["score"]:
        lines.append("It scores less than its parent on the exam.")
    return lines


def describe_run(run: Run) -> str:
    game, progress = run.plan.game, run.progress
    games = f", {progress.episodes:,} episodes" if progress.episodes else ""
    cost = f"{progress.rounds:,} rounds{games} and {progress.seconds:.1f} CPU-seconds"
    if run.plan.parent and not run.plan.until:  # its parent met the goal, so report none
        return f"It trained on for {cost}."
    if run.plan.until != "first-solution":
        verdict = "reached" if run.reached else "missed"
        return f"After {cost} it {verdict} its goal: to {describe_goal(game)} with no search."
    if progress.solution is None:
        return f"After {cost} it missed its goal: no game from the opening was solved."
    state, names = game.opening, []
    for action in progress.solution:
        names.append(game.name(state, action))
        state = game.apply(state, action)
    return f"The first solution came after {cost}: {' '.join(names)}"
