"""Turns a torch network into one self-contained ONNX file, and checks that the two agree."""

import warnings
from io import BytesIO
from itertools import islice

import numpy as np
import onnx
import torch

from bestmove.errors import InvalidModel
from bestmove.network.runtime import RULES_KEY, Network, random_play
from bestmove_training.network.model import ValueNetwork

OPSET = 18  # pinned, because the newest that onnx writes is ahead of what ONNX Runtime reads
TOLERANCE = 1e-4
SHARPENING_KEY = "bestmove.sharpening"


def export(network: ValueNetwork, sharpening: float = 1) -> bytes:
    """The ONNX file's bytes, which hold nothing about the machine that made them.

    Its logits are `sharpening` times the network's. The file says so, and a later run undoes that.
    """
    network = network.cpu().eval().sharpened(sharpening)
    file = BytesIO()
    # The default exporter takes several seconds to start, which is longer than some runs.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(2, network.game.features),),
            file,  # type: ignore[arg-type]
            input_names=["positions"],
            output_names=["values"],
            dynamic_axes={"positions": {0: "N"}, "values": {0: "N"}},
            opset_version=OPSET,
            dynamo=False,
        )
    proto = onnx.load_model_from_string(file.getvalue())
    if network.game.fingerprint:
        proto.metadata_props.add(key=RULES_KEY, value=network.game.fingerprint)
    if sharpening != 1:
        proto.metadata_props.add(key=SHARPENING_KEY, value=str(sharpening))
    model: bytes = proto.SerializeToString()
    compare(network, model)
    return model


def compare(network: ValueNetwork, model: bytes) -> None:
    """Raise `InvalidModel` unless ONNX Runtime says what torch says, in batches large and small."""
    game = network.game
    exported = Network(game, model)
    for rows in (1, 7, 512):
        states = list(islice(random_play(game), rows))
        expected = network.evaluate(states)
        if not np.isfinite(expected).all():
            raise InvalidModel(
                "Training diverged: the outputs are not finite. Lower the learning rate."
            )
        if not (gap := np.abs(exported.evaluate(states) - expected).max()) <= TOLERANCE:
            raise InvalidModel(f"The exported model differs from the torch network by {gap:.2g}.")
