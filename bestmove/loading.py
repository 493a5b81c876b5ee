"""Loads a network from an ONNX file, or a game's starter, for users of the library."""

from os import PathLike
from pathlib import Path

from bestmove.errors import TooLarge
from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.network.runtime import Network
from bestmove.starters import starter

MAX_MODEL_BYTES = 64 * 2**20
MODEL_TOO_LARGE = f"A model may take {MAX_MODEL_BYTES // 2**20} MiB; this file is larger."


def read_model(path: Path) -> bytes:
    """Read a model with its side files merged in, stopping as soon as it is over the size limit."""
    from bestmove.network.side_files import fold_in  # keeps onnx out of the service's workers

    with path.open("rb") as file:
        model = file.read(MAX_MODEL_BYTES + 1)
    if len(model) > MAX_MODEL_BYTES:
        raise TooLarge(MODEL_TOO_LARGE)
    return fold_in(model, path.parent, MAX_MODEL_BYTES)


def load_network(game: Game[S, A], path: str | PathLike[str] | None = None) -> Network[S, A]:
    """The ONNX file at `path`, checked against the model contract, or else the game's starter."""
    if path is None:
        return Network(game, starter(game).model)
    from bestmove.grading.contract import check

    return check(game, read_model(Path(path)))
