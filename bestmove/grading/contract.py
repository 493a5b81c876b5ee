"""Checks that a file from elsewhere is a model for a game, and says what is wrong if it is not."""

import numpy as np
import onnx
from numpy.typing import NDArray

from bestmove.errors import InvalidModel, quote
from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.grading.exams import questions
from bestmove.network.graph import parse, parts
from bestmove.network.runtime import BATCH, Network

STANDARD_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")  # scikit-learn's trees and scalers use the last
ROUNDING = 0.01  # how far its batch may change an output, as a share of the outputs' range
SINGLES = 16  # positions that are also rated one at a time


def check(game: Game[S, A], model: bytes) -> Network[S, A]:
    """The loaded network, if `model` keeps the contract. Otherwise `InvalidModel`."""
    proto = parse(model)
    _check_self_contained(proto)
    network = Network(game, model)
    _check_outputs(network, _way_to_repeat(proto))
    return network


def _check_self_contained(proto: onnx.ModelProto) -> None:
    functions = {(function.domain, function.name) for function in proto.functions}
    for part in parts(proto):
        # ONNX Runtime would look for such data in whatever folder the service runs in.
        if isinstance(part, onnx.TensorProto) and part.data_location == part.EXTERNAL:
            raise InvalidModel(
                f"The tensor {quote(part.name)} is kept as external data, in a side file. Send "
                "the model with `bestmove models push`, which folds that in, or export one file."
            )
        if (
            isinstance(part, onnx.NodeProto)
            and part.domain not in STANDARD_DOMAINS
            and (part.domain, part.op_type) not in functions
        ):
            raise InvalidModel(
                f"The operator {quote(part.op_type)} is from the custom domain "
                f"{quote(part.domain)}. Use only those of ai.onnx and ai.onnx.ml."
            )


def _check_outputs(network: Network[S, A], way_to_repeat: str) -> None:
    """Run the model on the exam's positions, and on all that one move leads to from them."""
    game = network.game
    asked = [game.opening, *(question.state for question in questions(game))]
    after = [game.apply(state, action) for state in asked for action in game.actions(state)]
    states = [state for state in dict.fromkeys(asked + after) if not game.outcome(state)]
    if network.input.dtype.kind != "f":
        rows = game.encode(states[:BATCH])
        if (rows.astype(network.input.dtype) != rows).any():
            raise InvalidModel(
                f"An input of {network.input.dtype} cannot hold {game.id}'s numbers."
            )
    for batch in (states[:1], states):
        outputs = network.evaluate(batch)
        if not (finite := np.isfinite(outputs)).all():
            index = int(finite.argmin())
            found = "NaN" if np.isnan(outputs[index]) else "infinite"
            raise InvalidModel(
                f"The output must be finite, but is {found} for the position "
                f"{game.write(batch[index])!r}. Did training diverge?"
            )
    _check_repeatable(network, states, outputs, way_to_repeat)


def _way_to_repeat(proto: onnx.ModelProto) -> str:
    operators = {part.op_type for part in parts(proto) if isinstance(part, onnx.NodeProto)}
    if "DynamicQuantizeLinear" in operators:
        return (
            "Dynamic quantisation scales each batch by its own range. Export it in float32, or "
            "quantise it statically."
        )
    return (
        "Export it for inference, with no dropout, noise or batch statistics; in torch, call "
        "eval()."
    )


def _check_repeatable(
    network: Network[S, A], states: list[S], first: NDArray[np.float64], way_out: str
) -> None:
    """Check that an output depends neither on chance nor on its batch, as answers are cached."""
    singles = [network.evaluate([state])[0] for state in states[:SINGLES]]
    rounding = ROUNDING * np.ptp(first) + 1e-5 * np.abs(first).max()
    for again, tolerance in (
        (network.evaluate(states[:BATCH]), 0),
        (network.evaluate(states[::-1])[::-1], rounding),
        (np.array(singles), rounding),
    ):
        if not (close := abs(again - first[: len(again)]) <= tolerance).all():
            index = int(close.argmin())
            raise InvalidModel(
                f"The model gives different outputs for one input: {first[index]:.6g} and then "
                f"{again[index]:.6g} for {network.game.write(states[index])!r}. {way_out}"
            )
