"""A trained model for each game, so that a new installation plays at once.

`make starters` rebuilds the files beside this one.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from bestmove.errors import UnknownModel
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade


@dataclass(frozen=True)
class Starter:
    model: bytes
    card: dict[str, Any]
    grade: Grade  # shipped, so that a first start grades nothing


def starter(game: AnyGame) -> Starter:
    folder = files(__name__)
    if not (folder / f"{game.id}.onnx").is_file():
        raise UnknownModel(f"{game.id} has no starter yet. Train it with `make starter-{game.id}`.")
    return Starter(
        model=(folder / f"{game.id}.onnx").read_bytes(),
        card=json.loads((folder / f"{game.id}.json").read_bytes()),
        grade=json.loads((folder / f"{game.id}.grade.json").read_bytes()),
    )
