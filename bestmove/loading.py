"""Gives programs that use the library a network to play with."""

from os import PathLike
from pathlib import Path

from bestmove.games.interface import A, Game, S
from bestmove.network import Network
from bestmove.starters import starter


def load_network(game: Game[S, A], path: str | PathLike[str] | None = None) -> Network[S, A]:
    """The ONNX file at `path`, checked against the model contract, or else the game's starter."""
    if path is None:
        return Network(game, starter(game).model)
    from bestmove.contract import check, read_model  # keeps onnx out of the service's workers

    return check(game, read_model(Path(path)))
