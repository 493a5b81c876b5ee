"""Finds the dense layers in an ONNX graph, if that is all that it holds.

Where it is not, a `ValueError` names what is in the way, in words for the model's author.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import quote
from bestmove.network.graph import Node
from bestmove.network.images import MirrorImages

Array: TypeAlias = NDArray[np.float64]

RESHAPES = ("Identity", "Cast", "Flatten", "Reshape", "Squeeze", "Unsqueeze", "Dropout")
LINEAR = ("Gemm", "MatMul", "Add", "Sub", "Mul", "Div", "Neg", "BatchNormalization")
SELECTIONS = ("Slice", "Gather", "Split")
ACTIVATIONS = ("Relu", "Clip", "Max", "Min", "Pow", "Sigmoid", "Tanh")
MAX_WIDTH, MAX_INPUTS = 2048, 8192


class Activation(NamedTuple):
    """ReLU, cut off at `ceiling`, and then perhaps squared."""

    ceiling: float = math.inf
    squared: bool = False


class Output(NamedTuple):
    """`scale * x + offset` within bounds, where x is the last layer's value or its sigmoid."""

    sigmoid: bool = False
    scale: float = 1
    offset: float = 0
    lowest: float = -math.inf
    highest: float = math.inf


class Layers(NamedTuple):
    """A network as dense layers, from which a `Dense` evaluator is built."""

    pairs: list[tuple[Array, Array]]  # weights, with a row for each input, and biases
    activations: Sequence[Activation] = ()  # one between each two layers
    output: Output = Output()
    images: MirrorImages | None = None  # among which the input is turned, before the first layer


class Chain(NamedTuple):
    nodes: list[Node]
    constants: list[str]  # the names of what the nodes take, apart from each other's outputs


def read_chain(nodes: list[Node], source: str, output: str) -> Chain:
    """The steps from `source` to `output`, which must not branch."""
    needed = {output}
    for node in reversed(nodes):  # leave out the nodes that only other outputs need
        if needed.intersection(node.outputs):
            needed.update(filter(None, node.inputs))
    chain, flowing = list[Node](), [source]
    for node in (node for node in nodes if needed.intersection(node.outputs)):
        if node.operator != "Shape" and (carried := set(node.inputs).intersection(flowing)):
            if node.operator not in (*RESHAPES, *LINEAR, *SELECTIONS, *ACTIVATIONS):
                raise ValueError(f"the operator {quote(node.operator)}")
            if carried != {flowing[-1]}:
                raise ValueError(f"a branch that leads to {node.operator}")
            part = next(at for at, name in enumerate(node.outputs) if name in needed)
            chain.append(node._replace(attributes={**node.attributes, "part": part}))
            flowing.append(node.outputs[part])
    taken = {name for node in chain for name in node.inputs if name}
    return Chain(chain, sorted(taken - set(flowing)))


def read_layers(chain: Chain, inputs: int, fetch: Callable[[list[str]], list[Array]]) -> Layers:
    """Fold a chain of nodes into dense layers. `fetch` evaluates constant tensors by name."""
    constants = dict(zip(chain.constants, fetch(chain.constants), strict=True))
    merger = _LayerMerger(inputs)
    for node in chain.nodes:
        if node.operator not in RESHAPES:
            merger.take(node, constants)
    return merger.finish()


class _LayerMerger:
    """Folds each run of linear steps into one layer, `x @ weights + biases`.

    An activation closes that layer and opens the next. After a sigmoid, only `Output` may follow.
    """

    def __init__(self, features: int) -> None:
        self.closed: list[tuple[Array, Array]] = []
        self.activations: list[Activation] = []
        self.squashed = False  # whether the final sigmoid has been applied
        self.bounds = np.array([-math.inf, math.inf])  # of the output, once it is squashed
        self._open(features)

    def take(self, node: Node, constants: Mapping[str, Array]) -> None:
        operands = [constants[name] for name in node.inputs if name in constants]
        leads, given = node.inputs[0] not in constants, node.attributes
        match node.operator, operands:
            case "Gemm" | "MatMul", [matrix, *bias] if leads and not given.get("transA"):
                turned = matrix.T if given.get("transB") else matrix
                self._multiply(given.get("alpha", 1) * turned)
                self._affine(1, given.get("beta", 1) * sum(bias))
            case "BatchNormalization", [scale, bias, mean, variance]:
                factor = scale / np.sqrt(variance + given.get("epsilon", 1e-5))
                self._affine(factor, bias - factor * mean)
            case "Add", [term]:
                self._affine(1, term)
            case "Sub", [term]:
                self._affine(*((1, -term) if leads else (-1, term)))
            case "Mul", [factor]:
                self._affine(factor, 0)
            case "Div", [divisor] if leads:
                self._affine(1 / divisor, 0)
            case "Neg", []:
                self._affine(-1, 0)
            case _:
                self._take_other(node, operands, [constants.get(name) for name in node.inputs[1:]])

    def _take_other(self, node: Node, operands: list[Array], later: list[Array | None]) -> None:
        """Fold in a selection or an activation.

        `later` has the node's inputs after the first, by position, with None for an omitted one.
        """
        match node.operator, operands:
            case "Gather", [columns] if node.attributes.get("axis"):
                self._select(columns.astype(int).ravel())
            case "Slice", [starts, ends, *_]:  # other axes are assumed whole; `Network` checks
                self._select(np.arange(len(self.biases))[int(starts[-1]) : int(ends[-1])])
            case "Split", _:
                self._select(_part_of(node, operands, len(self.biases)))
            case "Relu" | "Clip" | "Max" | "Min", _ if all(np.ptp(x) == 0 for x in operands):
                self._clip(*_bounds_of(node, operands, later))
            case "Mul", []:
                self._square()
            case "Pow", [power] if (power == 2).all():
                self._square()
            case "Sigmoid", []:
                self._squash()
            case "Tanh", []:  # tanh(x) = 2 sigmoid(2x) - 1
                self._affine(2, 0)
                self._squash()
                self._affine(2, -1)
            case _:
                raise ValueError(f"this use of {node.operator}")

    def finish(self) -> Layers:
        if not self.squashed:
            self._close()
        finite = all(np.isfinite(part).all() for layer in self.closed for part in layer)
        if not finite or len(self.biases) != 1:
            raise ValueError("layers that do not end in one finite value")
        output = Output(self.squashed, self._matrix().item(), self.biases.item(), *self.bounds)
        return Layers(self.closed, self.activations, output)

    def _open(self, width: int) -> None:
        self.weights: Array = np.ones(width)  # only the diagonal, until the first matrix product
        self.biases: Array = np.zeros(width)

    def _close(self) -> None:
        if self.squashed:
            raise ValueError("a sigmoid or tanh before the last layer")
        self.closed.append((self._matrix(), self.biases))
        self._open(len(self.biases))

    def _matrix(self) -> Array:
        return self.weights if self.weights.ndim == 2 else np.diag(self.weights)

    @property
    def _just_activated(self) -> bool:
        """Whether nothing has been done to the values since a ReLU."""
        untouched = self.weights.ndim == 1 and (self.weights == 1).all() and not self.biases.any()
        return bool(untouched and self.activations and not self.squashed)

    def _affine(self, factor: Array | float, term: Array | float) -> None:
        factor, term = (np.broadcast_to(np.ravel(x), self.biases.shape) for x in (factor, term))
        self.weights, self.biases = self.weights * factor, self.biases * factor + term
        if np.isfinite(self.bounds).any():
            self.bounds = np.sort(self.bounds * factor[0] + term[0])

    def _multiply(self, matrix: Array) -> None:
        if self.squashed:
            raise ValueError("a sigmoid or tanh before the last layer")
        matrix = matrix.reshape(len(self.biases), -1)
        if matrix.shape[1] > MAX_WIDTH or len(self.weights) > MAX_INPUTS:
            raise ValueError(f"a layer wider than {MAX_WIDTH:,}")
        diagonal = self.weights.ndim == 1
        self.weights = self.weights[:, None] * matrix if diagonal else self.weights @ matrix
        self.biases = self.biases @ matrix

    def _select(self, columns: NDArray[np.intp]) -> None:
        """Keep only these columns. Straight after an activation, cut the previous layer instead."""
        if self.weights.ndim == 1 and self.closed:
            weights, biases = self.closed[-1]
            self.closed[-1] = weights[:, columns], biases[columns]
            self.weights = self.weights[columns]
        else:
            self.weights = self._matrix()[:, columns]
        self.biases = self.biases[columns]

    def _clip(self, low: float, high: float) -> None:
        if self.squashed:
            self.bounds = self.bounds.clip(low, high)
        elif self._just_activated and low <= 0 < high and not self.activations[-1].squared:
            self.activations[-1] = Activation(min(high, self.activations[-1].ceiling))
        elif math.isfinite(low):  # low + ReLU(x - low), cut off
            self._affine(1, -low)
            self._close()
            self.activations.append(Activation(high - low))
            self._affine(1, low)
        elif math.isfinite(high):  # an upper limit alone: negate, clip from below, negate
            self._affine(-1, 0)
            self._clip(-high, math.inf)
            self._affine(-1, 0)

    def _square(self) -> None:
        if not self._just_activated or self.activations[-1].squared:
            raise ValueError("a square of anything but a ReLU")
        self.activations[-1] = self.activations[-1]._replace(squared=True)

    def _squash(self) -> None:
        self._close()
        self.squashed = True


def _part_of(split: Node, operands: list[Array], width: int) -> NDArray[np.intp]:
    """The columns of the one part of a Split that is used."""
    even = [math.ceil(width / len(split.outputs))] * len(split.outputs)
    sizes = operands[0] if operands else split.attributes.get("split", even)
    part: int = split.attributes["part"]
    return np.split(np.arange(width), np.cumsum(sizes, dtype=int))[part]


def _bounds_of(node: Node, operands: list[Array], later: list[Array | None]) -> tuple[float, float]:
    limits = [each.flat[0] for each in operands]
    match node.operator:
        case "Relu":
            return 0, math.inf
        case "Max":
            return max(limits, default=-math.inf), math.inf
        case "Min":
            return -math.inf, min(limits, default=math.inf)
    low, high = [*later, None, None][:2]  # before opset 11 they are attributes
    return (
        node.attributes.get("min", -math.inf) if low is None else _unbounded(low.item()),
        node.attributes.get("max", math.inf) if high is None else _unbounded(high.item()),
    )


def _unbounded(limit: float) -> float:
    """Turn the largest float32, which exporters write for no limit, into infinity."""
    return limit if abs(limit) < np.finfo(np.float32).max else math.copysign(math.inf, limit)
