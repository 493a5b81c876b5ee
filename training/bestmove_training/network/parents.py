"""Reads the model that a run starts from back into a network that can be trained."""

from contextlib import suppress

from bestmove.errors import InvalidModel
from bestmove.games.game import AnyGame
from bestmove.grading.contract import check
from bestmove.network.graph import read_nodes
from bestmove_training.network.export import compare
from bestmove_training.network.model import ValueNetwork


def read_parent(game: AnyGame, model: bytes) -> ValueNetwork:
    """Rebuild the torch network whose outputs match the ONNX model's, or raise `InvalidModel`."""
    loaded, nodes = check(game, model), read_nodes(model)
    # The layers start where `CanonicalImage` ends.
    upright = next((node.outputs[0] for node in nodes if node.operator == "GatherElements"), None)
    with suppress(ValueError, RuntimeError, LookupError, InvalidModel):
        layers = loaded.layers(model, upright).pairs
        hidden = [len(biases) for _, biases in layers[:-1]]
        network = ValueNetwork(game, hidden, symmetry=bool(upright))
        network.load_dense_layers(layers)
        compare(network, model)
        return network
    raise InvalidModel(
        "Training cannot start from this model, because it is not of the kind that `bestmove "
        "train` makes: dense layers with ReLU, and a sigmoid or tanh at the end. Start from "
        "another, or from nothing."
    )
