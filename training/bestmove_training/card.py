"""The card that goes beside a trained model, and says how to make it again."""

import math
import subprocess
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from bestmove.games.interface import AnyGame
from bestmove_training.settings import Hyperparameters, Point, method_for

CURVE_POINTS = 100


def make_card(
    game: AnyGame, name: str, settings: Hyperparameters, seed: int, curve: Sequence[Point]
) -> dict[str, Any]:
    stride = math.ceil(len(curve) / CURVE_POINTS)
    return {
        "name": name,
        "game": game.id,
        "method": method_for(game),
        "hyperparameters": asdict(settings),
        "seed": seed,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": _commit(),
        "curve": [
            {figure: round(value, 5) for figure, value in point.items()}
            for point in reversed(curve[::-stride])  # counted from the end, to keep the last round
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
