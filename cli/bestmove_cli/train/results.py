"""Writes, grades and describes what a finished run has made."""

from typing import Any

from bestmove.grading.grades import Grade, grade
from bestmove.network import Network
from bestmove_cli.files import write_card, write_model
from bestmove_cli.train.outputs import Outputs
from bestmove_training.duels.qtable import QTable, starters_curve
from bestmove_training.export import export
from bestmove_training.fitting import Pupil
from bestmove_training.goals import describe_goal
from bestmove_training.loop import Run


def write_run(run: Run, outputs: Outputs, card: dict[str, Any]) -> tuple[bytes, dict[str, str]]:
    """The model, which is empty for a table, and the files that were written."""
    model, files = b"", {}
    if outputs.out and isinstance(run.learner, Pupil):
        model = export(run.learner.network)
        files = write_model(outputs.out, model, card)
    elif outputs.out:
        files = write_card(outputs.out, card)
    if outputs.plot:
        from bestmove_training.plots import draw_curves

        curves = {card["method"]: card["curve"]}
        if isinstance(run.learner, QTable):
            curves["starter"] = starters_curve(run.plan.game, run.progress.rounds)
        draw_curves(outputs.plot, f"{card['game']}: {card['name']}", curves)
        files["plot"] = str(outputs.plot)
    outputs.checkpoint.unlink()
    return model, files


def grade_run(run: Run, model: bytes) -> Grade:
    return grade(Network(run.plan.game, model) if model else run.learner)


def describe_run(run: Run) -> str:
    game, progress = run.plan.game, run.progress
    games = f", {progress.episodes:,} episodes" * bool(progress.episodes)
    cost = f"{progress.rounds:,} rounds{games} and {progress.seconds:.1f} CPU-seconds"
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
