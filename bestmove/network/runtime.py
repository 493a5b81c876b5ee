"""Runs a value network: positions in, one number for each out."""

import os
from collections.abc import Sequence
from typing import Generic, Protocol

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidModel
from bestmove.games.interface import A, Game, S

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, as the library is imported

import onnxruntime

BATCH = 1024  # the most rows in one run, so that play needs no more memory than a check did
_FATAL_ONLY = 4  # failures reach the caller as exceptions, and need no second copy on stderr


class Evaluator(Protocol[S, A]):
    """What search and grading need of a network. One that is still in training has it too."""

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
        options = onnxruntime.SessionOptions()
        # The default pool is sized by the host's cores, not the container's, and batches are small.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        try:
            self._session = onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
            self._input = self._session.get_inputs()[0].name
            self._outputs = [each.name for each in self._session.get_outputs()]
        except Exception as error:  # its exceptions have no base of their own
            raise InvalidModel(
                "ONNX Runtime cannot load the model. If its opset or IR version is too new, export "
                f"it with opset 18 and IR version 10. The runtime says: {error}"
            ) from error

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        """The model's output for each state, as it comes: neither clipped nor sure to be finite."""
        if 0 < len(states) <= BATCH:
            return self._run(states)
        runs = [self._run(states[at : at + BATCH]) for at in range(0, len(states), BATCH)]
        return np.concatenate([np.empty(0), *runs])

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
