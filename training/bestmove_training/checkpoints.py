"""A run between two rounds, on disk. Resumed, it gives the same bytes as if it had not stopped."""

import pickle
from dataclasses import asdict, replace
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import torch

from bestmove.errors import InvalidRequest
from bestmove.files import writing
from bestmove.games import find_game
from bestmove_training.loop import Progress, Run
from bestmove_training.settings import Plan, methods

FORMAT = 1


class Checkpoint(NamedTuple):
    plan: Plan
    learner: dict[str, Any]
    progress: Progress


def write_checkpoint(path: Path, run: Run) -> None:
    """A crash on the way leaves the previous checkpoint whole."""
    plan = vars(run.plan) | {"game": run.plan.game.id, "settings": asdict(run.plan.settings)}
    saved = {"plan": plan, "learner": run.learner.save(), "progress": vars(run.progress)}
    with writing(path, replace=True) as file:
        torch.save({"format": FORMAT, **saved}, file)


def read_checkpoint(path: Path, content: bytes | None = None) -> Checkpoint:
    """`content` stands in for a file that is on another machine."""
    try:
        source = path if content is None else BytesIO(content)
        saved = torch.load(source, map_location="cpu", weights_only=True)
        found = saved["format"]
    except (
        pickle.UnpicklingError,
        EOFError,
        OSError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ):
        raise InvalidRequest(
            f"{path} is not a whole checkpoint. Delete it to start again."
        ) from None
    if found != FORMAT:
        raise InvalidRequest(f"{path} is from a later release of bestmove. Resume it with that.")
    plan = saved["plan"]
    game = find_game(plan["game"])
    settings = replace(methods(game)[plan["method"]], **plan["settings"])
    plan |= {"game": game, "settings": settings}
    return Checkpoint(Plan(**plan), saved["learner"], Progress(**saved["progress"]))
