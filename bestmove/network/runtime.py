"""Runs a value network: positions in, one number for each out."""

import os
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import islice
from math import prod
from random import Random
from typing import Generic, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidModel
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import A, S
from bestmove.network.dense import Dense
from bestmove.network.graph import read_nodes, with_outputs, without_output_types
from bestmove.network.images import find_image_choice, read_images
from bestmove.network.inputs import LAYOUT_KEY, read_input
from bestmove.network.layers import Layers, read_chain, read_layers
from bestmove.network.outputs import OUTPUT_KEY, find_value, read_values

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, as the library is imported

import onnxruntime

BATCH = 1024  # the most rows in one run, so that play needs no more memory than a check did
# how many positions test the dense evaluator, and its allowed error
COMPARED, AGREEMENT = 128, 1e-4
LONGEST_CAUSE = 200  # characters
RULES_KEY = "bestmove.rules"  # in a file's metadata: the fingerprint of the game that it learned
_FATAL_ONLY = 4  # failures reach the caller as exceptions, and need no second copy on stderr


class Evaluator(Protocol[S, A]):
    """What search and grading need of a network, whether it is loaded or still in training."""

    @property
    def game(self) -> Game[S, A]: ...

    @property
    def dense(self) -> Dense | None:
        """The same network in compiled form, which the search calls in place of `evaluate`."""

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]: ...


class Network(Generic[S, A]):
    """One game's ONNX model, loaded.

    `model` is trusted to keep the contract; `bestmove.grading.contract` checks one that may not.
    Make a network after a fork, never before.
    """

    def __init__(self, game: Game[S, A], model: bytes) -> None:
        self.game = game
        try:
            self._session = _session(model)
            self.metadata = settings = self._session.get_modelmeta().custom_metadata_map
            inputs = self._session.get_inputs()
            self._outputs = [each.name for each in self._session.get_outputs()]
        except Exception as error:  # ONNX Runtime's exceptions share no narrower base class
            advice = (
                "It lacks an operator for this type of number. Export the model in float32"
                if "NOT_IMPLEMENTED" in str(error) or "bfloat16" in str(error)
                else "If it is too new, export it with opset 18 and IR version 10"
            )
            raise InvalidModel(
                f"ONNX Runtime cannot load the model. {advice}. The runtime says: {error}"
            ) from error
        if not game.has_fingerprint(settings.get(RULES_KEY, game.fingerprint)):
            raise InvalidModel(
                f"This model was trained under other rules or another encoding than {game.id} has "
                f"now. Train a new one with `bestmove train {game.id}`."
            )
        self.input = read_input(game, inputs, settings.get(LAYOUT_KEY))
        if len(self._outputs) != 1:
            probe = game.encode([game.opening] * (self.input.batch or 2))
            outputs = dict(zip(self._outputs, self._run(probe), strict=True))
            self._outputs = [find_value(outputs, len(probe), settings.get(OUTPUT_KEY))]
        self.dense: Dense | None = None
        self.not_dense: str | None = None  # why the dense evaluator cannot run it
        try:
            self.dense = self._as_dense(model)
        except ValueError as error:
            self.not_dense = str(error)[:LONGEST_CAUSE]
        except Exception:  # fall back to ONNX Runtime, which has loaded the graph
            self.not_dense = "a graph that cannot be read as layers"

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        """The model's raw output for each state: neither clipped nor sure to be finite."""
        rate = self.dense.evaluate if self.dense else self.on_runtime
        if 0 < len(states) <= BATCH:
            return rate(self.game.encode(states))
        parts = (self.game.encode(states[at : at + BATCH]) for at in range(0, len(states), BATCH))
        return np.concatenate([np.empty(0), *map(rate, parts)])

    def on_runtime(self, rows: Floats) -> NDArray[np.float64]:
        """What ONNX Runtime gives for encoded positions, even if the model is a dense one."""
        most = self.input.batch or BATCH
        return np.concatenate(
            [self._rate(rows[at : at + most]) for at in range(0, len(rows), most)]
        )

    def playing(self, variant: Game[S, A]) -> Self:
        """The same network, for a variant of its game."""
        if variant is self.game:
            return self
        twin = copy(self)
        twin.game = variant
        return twin

    def layers(self, model: bytes) -> Layers:
        """Read the model as dense layers, or raise `ValueError`."""

        def fetch(names: list[str]) -> list[NDArray[np.float64]]:
            feed = self.input.feed(self.game.encode([self.game.opening]))
            return [
                np.array(x, float) for x in _session(with_outputs(model, names)).run(names, feed)
            ]

        nodes, source = read_nodes(model), self.input.name
        choice = (
            find_image_choice(nodes, source)
            if self.input.places is None and self.game.binary
            else None
        )
        chain = read_chain(nodes, choice.turned if choice else source, self._outputs[0])
        layers = read_layers(chain, prod(self.input.shape), fetch)
        if choice:
            orders, scores = fetch([choice.orders, choice.scores])
            return layers._replace(images=read_images(orders, scores, self.game.features))
        if self.input.places is not None:
            weights, biases = layers.pairs[0]
            layers.pairs[0] = weights[self.input.places], biases
        return layers

    def _as_dense(self, model: bytes) -> Dense:
        """Build the dense evaluator, and check that it agrees with ONNX Runtime."""
        rows = self.game.encode(list(islice(random_play(self.game), COMPARED)))
        with np.errstate(all="raise", under="ignore"):
            dense = Dense(self.layers(model))
            if not np.allclose(dense.evaluate(rows), self.on_runtime(rows), AGREEMENT, AGREEMENT):
                raise ValueError("rounding, as in float16, that its layers alone do not give")
        return dense

    def _rate(self, rows: Floats) -> NDArray[np.float64]:
        return read_values(self._run(rows)[0], self.input.batch or len(rows))[: len(rows)]

    def _run(self, rows: Floats) -> list[object]:
        try:
            outputs: list[object] = self._session.run(self._outputs, self.input.feed(rows))
        except Exception as error:
            raise InvalidModel(f"The model fails on a batch of {len(rows)}: {error}") from error
        return outputs


def random_play(game: Game[S, A]) -> Iterator[S]:
    """The positions of one seeded random game after another."""
    rng, state = Random(0), game.opening
    while True:
        yield state
        actions = game.actions(state)
        state = game.apply(state, rng.choice(actions)) if actions else game.opening


def _session(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default pool is sized by the host's cores, not the container's, and batches are small.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    start = partial(
        onnxruntime.InferenceSession,
        sess_options=options,
        providers=["CPUExecutionProvider"],
        enable_fallback=False,
    )
    try:
        return start(model)
    except Exception as error:
        if "does not match expected type" not in str(error):
            raise
        return start(without_output_types(model))  # skl2onnx mistypes a float64 tree's output
