"""Saves and loads a run between rounds. A resumed run gives the same bytes as an unbroken one."""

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
from bestmove_training.settings import Parent, Plan, methods

FORMAT = 3


class Checkpoint(NamedTuple):
    plan: Plan
    learner: dict[str, Any]
    progress: Progress


def write_checkpoint(path: Path, run: Run) -> None:
    """Write the checkpoint atomically, so that a crash leaves the previous one whole."""
    plan = asdict(replace(run.plan, game=run.plan.game.id))  # type: ignore[arg-type]
    saved = {"plan": plan, "learner": run.learner.save(), "progress": vars(run.progress)}
    with writing(path, replace=True) as file:
        torch.save({"format": FORMAT, "rules": run.plan.game.fingerprint, **saved}, file)


def read_checkpoint(path: Path, content: bytes | None = None) -> Checkpoint:
    """Read a checkpoint from `path`, or from `content` if the file is on another machine."""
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
    if found not in range(1, FORMAT + 1):
        raise InvalidRequest(f"{path} is from a later release of bestmove. Resume it with that.")
    plan = saved["plan"]
    game = find_game(plan["game"])
    if not game.has_fingerprint(saved.get("rules")):
        raise InvalidRequest(f"{path} was begun under other rules. Delete it to start again.")
    settings = replace(methods(game)[plan["method"]], **plan["settings"])
    parent = Parent(**plan["parent"]) if plan.get("parent") else None
    plan |= {"game": game, "settings": settings, "parent": parent}
    return Checkpoint(Plan(**plan), saved["learner"], Progress(**saved["progress"]))
