"""Finds the dense layers in an ONNX graph, if that is all that it holds."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.network.graph import Node

Array: TypeAlias = NDArray[np.float64]

RESHAPES = ("Identity", "Cast", "Flatten", "Reshape", "Squeeze", "Unsqueeze")
OPERATORS = (*RESHAPES, "Gemm", "MatMul", "Add", "Sub", "Mul", "Div", "Relu", "Sigmoid", "Tanh")
MAX_WEIGHTS = 2**22  # in a layer


class Layers(NamedTuple):
    """What `Dense` is made from."""

    pairs: list[tuple[Array, Array]]  # weights, with a row for each input, and biases
    sigmoid: bool
    scale: float
    offset: float


class Chain(NamedTuple):
    nodes: list[Node]
    constants: list[str]  # the names of what the nodes take, apart from each other's outputs


def read_chain(nodes: list[Node], source: str, output: str) -> Chain:
    """The steps from `source` to `output`. Raises `ValueError` if they branch, or are not dense."""
    needed = {output}
    for node in reversed(nodes):  # other heads are of no account
        needed.update(node.inputs if needed.intersection(node.outputs) else ())
    chain, flowing = list[Node](), [source]
    for node in (node for node in nodes if needed.intersection(node.outputs)):
        if node.operator != "Shape" and (carried := [x for x in node.inputs if x in flowing]):
            if carried != flowing[-1:] or node.operator not in OPERATORS:
                raise ValueError(f"{node.operator} is not a step in a chain of dense layers.")
            chain.append(node)
            flowing += node.outputs
    return Chain(chain, sorted({name for node in chain for name in node.inputs} - set(flowing)))


def read_layers(chain: Chain, inputs: int, fetch: Callable[[list[str]], list[Array]]) -> Layers:
    """`fetch` works out values that are constant."""
    constants = dict(zip(chain.constants, fetch(chain.constants), strict=True))
    layers = _Layers(inputs)
    for node in chain.nodes:
        layers.follow(node, constants)
    return layers.finish()


class _Layers:
    """Folds each run of linear steps into one layer: `x @ weights + biases`."""

    def __init__(self, features: int) -> None:
        self.closed: list[tuple[Array, Array]] = []
        self.squashed = False  # by a sigmoid, after which there may be no further layer
        self._open(features)

    def follow(self, node: Node, constants: Mapping[str, Array]) -> None:
        operands = [constants[name] for name in node.inputs if name in constants]
        leads, given = node.inputs[0] not in constants, node.attributes
        match node.operator, operands:
            case "Gemm" | "MatMul", [matrix, *bias] if leads and not given.get("transA"):
                self._multiply(
                    given.get("alpha", 1) * (matrix.T if given.get("transB") else matrix)
                )
                self._affine(1, given.get("beta", 1) * sum(bias))
            case "Add", [term]:
                self._affine(1, term)
            case "Sub", [term]:
                self._affine(*((1, -term) if leads else (-1, term)))
            case "Mul", [factor]:
                self._affine(factor, 0)
            case "Div", [divisor] if leads:
                self._affine(1 / divisor, 0)
            case "Relu" | "Sigmoid", []:
                self._close(node.operator == "Sigmoid")
            case "Tanh", []:  # tanh(x) = 2 sigmoid(2x) - 1
                self._affine(2, 0)
                self._close(squash=True)
                self._affine(2, -1)
            case operator, _ if operator not in RESHAPES:
                raise ValueError(f"This use of {operator} is not linear.")

    def finish(self) -> Layers:
        if not self.squashed:
            self._close(squash=False)
        finite = all(np.isfinite(part).all() for layer in self.closed for part in layer)
        if not finite or len(self.closed[-1][1]) != 1:
            raise ValueError("The layers do not end in one finite value.")
        scale = self._matrix().item()
        return Layers(self.closed, self.squashed, scale, self.biases.item())

    def _open(self, width: int) -> None:
        self.weights: Array = np.ones(width)  # a diagonal, until it has met a matrix
        self.biases: Array = np.zeros(width)

    def _matrix(self) -> Array:
        return self.weights if self.weights.ndim == 2 else np.diag(self.weights)

    def _affine(self, factor: Array | float, term: Array | float) -> None:
        factor, term = (np.broadcast_to(np.ravel(x), self.biases.shape) for x in (factor, term))
        self.weights, self.biases = self.weights * factor, self.biases * factor + term

    def _multiply(self, matrix: Array) -> None:
        matrix = matrix.reshape(len(self.biases), -1)
        if max(len(self.weights), matrix.shape[1]) ** 2 > MAX_WEIGHTS:
            raise ValueError("The layer is too large.")
        diagonal = self.weights.ndim == 1
        self.weights = self.weights[:, None] * matrix if diagonal else self.weights @ matrix
        self.biases = self.biases @ matrix

    def _close(self, squash: bool) -> None:
        if self.squashed:
            raise ValueError("Only the last layer may have a sigmoid.")
        self.closed.append((self._matrix(), self.biases))
        self.squashed = squash
        self._open(len(self.biases))
