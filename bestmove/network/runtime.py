"""Runs a value network: positions in, one number for each out."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Generic, Protocol

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidModel
from bestmove.games.compiled import CompiledGame
from bestmove.games.interface import A, Game, S
from bestmove.network.dense import Dense
from bestmove.network.graph import read_nodes, with_outputs
from bestmove.network.layers import read_layers

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, as the library is imported

import onnxruntime

BATCH = 1024  # the most rows in one run, so that play needs no more memory than a check did
COMPARED, AGREEMENT = 128, 1e-4  # positions, and how far the dense evaluator may be off in each
_FATAL_ONLY = 4  # failures reach the caller as exceptions, and need no second copy on stderr


class Evaluator(Protocol[S, A]):
    """What search and grading need of a network. One that is still in training has it too.

    If it also has a `dense`, the search uses that.
    """

    @property
    def game(self) -> Game[S, A]: ...

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]: ...


class Network(Generic[S, A]):
    """One game's ONNX model, loaded.

    `model` is trusted to keep the contract; `bestmove.network.contract` checks one that may not.
    Make a network after a fork, never before.
    """

    def __init__(self, game: Game[S, A], model: bytes) -> None:
        self.game = game
        try:
            self._session = _session(model)
            self._input = self._session.get_inputs()[0].name
            self._outputs = [each.name for each in self._session.get_outputs()]
        except Exception as error:  # its exceptions have no base of their own
            raise InvalidModel(
                "ONNX Runtime cannot load the model. If its opset or IR version is too new, export "
                f"it with opset 18 and IR version 10. The runtime says: {error}"
            ) from error
        self.dense = self._as_dense(model) if isinstance(game, CompiledGame) else None

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        """The model's output for each state, as it comes: neither clipped nor sure to be finite."""
        if 0 < len(states) <= BATCH:
            return self._run(states)
        runs = [self._run(states[at : at + BATCH]) for at in range(0, len(states), BATCH)]
        return np.concatenate([np.empty(0), *runs])

    def _as_dense(self, model: bytes) -> Dense | None:
        """Its layers for the search's own evaluator, if that gives what ONNX Runtime does."""
        game, states = self.game, list(islice(random_play(self.game), COMPARED))

        def fetch(names: list[str]) -> list[NDArray[np.float64]]:
            feed = {self._input: game.encode(states[:1])}
            return [
                np.array(x, float) for x in _session(with_outputs(model, names)).run(names, feed)
            ]

        # Whatever is wrong with the graph, ONNX Runtime has loaded it and can run it.
        with suppress(Exception), np.errstate(all="raise", under="ignore"):
            dense = read_layers(read_nodes(model), self._input, game.features, fetch)
            ours = dense.evaluate(map(game.searchable, states))
            if np.allclose(ours, self.evaluate(states), AGREEMENT, AGREEMENT):
                return dense
        return None

    def _run(self, states: Sequence[S]) -> NDArray[np.float64]:
        rows = len(states)
        try:
            [output] = self._session.run(self._outputs, {self._input: self.game.encode(states)})
        except Exception as error:
            raise InvalidModel(f"The model fails on a batch of {rows}: {error}") from error
        if not isinstance(output, np.ndarray) or output.dtype.kind not in "fiu":
            raise InvalidModel("The output must be a tensor of numbers.")
        if output.shape not in ((rows,), (rows, 1)):
            raise InvalidModel(
                f"The output must have the shape [N, 1] or [N], but a batch of {rows} "
                f"gives {list(output.shape)}."
            )
        return output.reshape(rows).astype(np.float64)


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
    return onnxruntime.InferenceSession(
        model, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
