"""A trained model for each game, so that a new installation plays at once.

`make starters` rebuilds their files, in each game's folder.
"""

import json
from dataclasses import dataclass
from typing import Any

from bestmove.errors import UnknownModel
from bestmove.games.game import AnyGame
from bestmove.grading.grades import Grade


@dataclass(frozen=True)
class Starter:
    model: bytes
    card: dict[str, Any]
    grade: Grade  # shipped with the model, so that the first start need not grade it


def starter(game: AnyGame) -> Starter:
    if not game.folder:
        raise UnknownModel(
            f"{game.id} ships with no model. Train one with `bestmove train {game.id}`."
        )
    if not (file := game.folder / "starter.onnx").is_file():
        raise UnknownModel(f"{game.id} has no starter yet. Train it with `make starter-{game.id}`.")
    return Starter(
        model=file.read_bytes(),
        card=json.loads(file.with_suffix(".json").read_bytes()),
        grade=json.loads(file.with_suffix(".grade.json").read_bytes()),
    )
