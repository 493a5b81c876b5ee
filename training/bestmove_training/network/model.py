"""The network that every method trains."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bestmove.games.game import AnyGame
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.settings import GameKind
from bestmove.network.dense import Dense
from bestmove.network.images import MirrorImages, read_images
from bestmove.network.layers import Activation, Array, Layers, Output
from bestmove.network.runtime import BATCH


class CanonicalImage(nn.Module):
    """Turns each position to one of its mirror images, always the same one.

    The layers after it then have one image to learn, and rate all of them alike. It takes the
    image whose pieces lie furthest along in reading order.
    """

    orders: Tensor
    weights: Tensor

    def __init__(self, symmetries: Sequence[Sequence[int]]) -> None:
        super().__init__()
        orders = torch.tensor(symmetries)
        # Weights that score each image: whole numbers, so float32 sums are exact. Noise breaks
        # ties.
        noise = torch.randint(4096, orders.shape[1:], generator=torch.Generator().manual_seed(0))
        along = 4096 * torch.arange(orders.shape[1]) + noise
        self.register_buffer("orders", orders)
        self.register_buffer("weights", along[orders.argsort()].T.contiguous().float())

    def forward(self, positions: Tensor) -> Tensor:
        return positions.gather(1, self.orders[(positions @ self.weights).argmax(1)])

    def images(self) -> MirrorImages:
        return read_images(_array(self.orders), _array(self.weights), len(self.weights))


class _SparseProduct(torch.autograd.Function):
    """`positions @ table + bias`, for positions that are mostly 0 and otherwise 1.

    It adds up the rows for the ones, in both directions. Torch's own gradient is five times slower.
    """

    @staticmethod
    def forward(context: Any, positions: Tensor, table: Tensor, bias: Tensor) -> Tensor:
        context.shape = count, features = positions.shape
        context.ones = rows, inputs = divmod(np.flatnonzero(positions.cpu().numpy() != 0), features)
        return _sum_rows(table, inputs, rows, count).add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        (rows, inputs), (_, features) = context.ones, context.shape
        order = inputs.astype(np.int16).argsort(kind="stable")
        return None, _sum_rows(gradient, rows[order], inputs[order], features), gradient.sum(0)


def _sum_rows(table: Tensor, rows: NDArray[np.intp], bags: NDArray[np.intp], count: int) -> Tensor:
    """For each of `count` bags, the sum of its rows of the table. `bags` has each row's, sorted."""
    starts = torch.from_numpy(bags.searchsorted(np.arange(count))).to(table.device)
    picked = torch.from_numpy(rows).to(table.device)
    return nn.functional.embedding_bag(picked, table.detach().contiguous(), starts, mode="sum")


class TwoPerspectives(nn.Module):
    """A first layer for planes of pieces, which shares weights to learn more from each position.

    Half of its units see the board as the mover does, and their twins as the opponent does. A
    piece's weight is one for its square, plus one for its kind wherever it stands.
    """

    def __init__(self, game: AnyGame, width: int) -> None:
        super().__init__()
        self.width, self.kinds, self.side = width, game.piece_kinds, isqrt(len(game.cells))
        self.half_layer = nn.Linear(game.features + 2 * self.kinds, (width + 1) // 2)

    @property
    def weight(self) -> Tensor:
        planes = self.half_layer.weight.view(-1, 2 * self.kinds, self.side**2 + 1)
        mine = (planes[:, :, :-1] + planes[:, :, -1:]).view(-1, 2, self.kinds, self.side, self.side)
        return torch.cat([mine, mine.flip(1, 3)]).flatten(1)[: self.width]

    @property
    def bias(self) -> Tensor:
        return self.half_layer.bias.repeat(2)[: self.width]

    def forward(self, positions: Tensor) -> Tensor:
        if not self.training:
            return nn.functional.linear(positions, self.weight, self.bias)
        sums: Tensor = _SparseProduct.apply(positions, self.weight.T.contiguous(), self.bias)  # type: ignore[no-untyped-call]
        return sums

    def halve(self, weight: Tensor, bias: Tensor) -> dict[str, Tensor]:
        """The state dict that gives this weight and bias, whose second half must twin the first."""
        half = self.half_layer.out_features
        squares = weight[:half].reshape(half, 2 * self.kinds, -1)
        kinds = squares.mean(2, keepdim=True)
        planes = torch.cat([squares - kinds, kinds], 2)
        return {"half_layer.weight": planes.flatten(1), "half_layer.bias": bias[:half]}


class ValueNetwork(nn.Module):
    """A multilayer perceptron whose one output runs up to 1: from 0 in a puzzle, else from -1."""

    dense = None  # no dense evaluator; `snapshot` makes one

    def __init__(self, game: AnyGame, hidden: Sequence[int], *, symmetry: bool = True) -> None:
        super().__init__()
        self.game, self.lowest = game, game.lowest_value
        # A large game learns from each image in turn instead, which its search then need not turn.
        orders = game.row_symmetries if game.binary and game.kind != GameKind.LARGE else ()
        self.hidden, self.symmetry = tuple(hidden), symmetry or not orders
        self.upright = CanonicalImage(orders) if symmetry and orders else nn.Identity()
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise([game.features, *hidden]):
            self.layers += nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU(inplace=True))
        self.layers.append(nn.Linear(hidden[-1], 1))
        if game.piece_kinds:
            self.layers[0] = TwoPerspectives(game, hidden[0])

    def forward(self, positions: Tensor) -> Tensor:
        return self.lowest + (1 - self.lowest) * self.logits(positions).sigmoid()

    def logits(self, positions: Tensor) -> Tensor:
        # Centre the inputs on 0, except piece planes: their many zeros would drown the few ones.
        inputs = positions if self.game.piece_kinds else 2 * self.upright(positions) - 1
        logits: Tensor = self.layers(inputs)
        return logits

    def evaluate(self, states: Sequence[Any]) -> NDArray[np.float64]:
        with torch.inference_mode():
            return _array(self.forward(self.tensor(self.game.encode(states))))[:, 0]

    def predict_logits(self, positions: Floats) -> Floats:
        with torch.inference_mode():  # in parts that fit the processor's cache
            parts = [self.logits(part) for part in torch.split(self.tensor(positions), BATCH)]
            return torch.cat(parts).cpu().numpy()[:, 0]

    @property
    def _linears(self) -> list[Any]:
        return list(self.layers)[::2]

    def dense_layers(self) -> list[tuple[Array, Array]]:
        """Each layer's weights and biases, for inputs of 0 and 1 that are already canonical."""
        with torch.no_grad():
            pairs = [(layer.weight.T, layer.bias) for layer in self._linears]
            (weights, biases), *later = [(_array(w), _array(b)) for w, b in pairs]
        centred = 2 * weights, biases - weights.sum(axis=0)
        return [(weights, biases) if self.game.piece_kinds else centred, *later]

    def sharpened(self, factor: float) -> Self:
        """A copy whose logits are `factor` times as large."""
        twin = deepcopy(self, {id(self.game): self.game})
        for parameter in twin.layers[-1].parameters():
            parameter.data *= factor
        return twin

    def snapshot(self) -> Any:
        """The network with its current weights, as the `Evaluator` that searches fastest."""
        relus, squash = (
            [Activation()] * len(self.hidden),
            Output(True, 1 - self.lowest, self.lowest),
        )
        images = self.upright.images() if isinstance(self.upright, CanonicalImage) else None
        dense = Dense(Layers(self.dense_layers(), relus, squash, images))
        return _Snapshot(self.game, dense)

    def load_dense_layers(self, layers: Sequence[tuple[Array, Array]]) -> None:
        """The reverse of `dense_layers`."""
        (weights, biases), *later = layers
        if not self.game.piece_kinds:
            weights, biases = weights / 2, biases + weights.sum(axis=0) / 2
        for layer, pair in zip(self._linears, [(weights, biases), *later], strict=True):
            state = {"weight": torch.tensor(pair[0].T), "bias": torch.tensor(pair[1])}
            layer.load_state_dict(
                layer.halve(**state) if isinstance(layer, TwoPerspectives) else state
            )

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """The array, on the network's device."""
        return torch.from_numpy(array).to(next(self.parameters()).device)


@dataclass
class _Snapshot:
    """An `Evaluator` that runs without torch."""

    game: AnyGame
    dense: Dense

    def evaluate(self, states: Sequence[Any]) -> NDArray[np.float64]:
        return self.dense.evaluate(self.game.encode(states))


def _array(tensor: Tensor) -> Array:
    return tensor.detach().cpu().double().numpy()
