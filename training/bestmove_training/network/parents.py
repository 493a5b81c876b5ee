"""Reads the model that a run starts from back into a network that can be trained."""

from contextlib import suppress

from bestmove.errors import InvalidModel
from bestmove.games.game import AnyGame
from bestmove.grading.contract import check
from bestmove_training.network.export import SHARPENING_KEY, compare
from bestmove_training.network.model import ValueNetwork


def read_parent(game: AnyGame, model: bytes) -> ValueNetwork:
    """Rebuild the torch network whose outputs match the ONNX model's, or raise `InvalidModel`."""
    loaded = check(game, model)
    with suppress(ValueError, RuntimeError, LookupError, ZeroDivisionError, InvalidModel):
        layers = loaded.layers(model)
        hidden = [len(biases) for _, biases in layers.pairs[:-1]]
        network = ValueNetwork(game, hidden, symmetry=bool(layers.images))
        network.load_dense_layers(layers.pairs)
        compare(network, model)
        return network.sharpened(1 / float(loaded.metadata.get(SHARPENING_KEY, 1)))
    raise InvalidModel(
        "Training cannot start from this model, because it is not of the kind that `bestmove "
        "train` makes: dense layers with ReLU, and a sigmoid or tanh at the end. Start from "
        "another, or from nothing."
    )
