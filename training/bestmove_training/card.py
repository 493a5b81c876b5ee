"""The card that goes beside a trained model, and says how to make it again."""

import subprocess
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from bestmove_training.loop import Run


def make_card(run: Run, name: str) -> dict[str, Any]:
    plan, progress = run.plan, run.progress
    return {
        "name": name,
        "game": plan.game.id,
        "method": plan.method,
        "hyperparameters": asdict(plan.settings),
        "seed": plan.seed,
        "until": plan.until,
        **({"parent": asdict(plan.parent)} if plan.parent else {}),
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": _commit(),
        "training": {
            "goal_reached": run.reached,
            "rounds": progress.rounds,
            "kept_round": progress.kept_round or progress.rounds,
            "episodes": progress.episodes,
            "cpu_seconds": round(progress.seconds, 2),
            "first_solution": progress.solution,
        },
        "curve": [
            {figure: round(value, 5) for figure, value in point.items()} for point in progress.curve
        ],
    }


def _commit() -> str | None:
    """The commit checked out in the working folder, if there is one."""
    try:
        return subprocess.check_output(
            ["git", "rev-parse", "HEAD"], text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
