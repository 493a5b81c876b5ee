"""The network that every method trains."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from bestmove.games.interface import Floats


class ValueNetwork(nn.Module):
    """A multilayer perceptron whose one output runs from `lowest` to 1."""

    def __init__(self, features: int, hidden: Sequence[int], lowest: float) -> None:
        super().__init__()
        self.lowest = lowest
        self.logit = nn.Sequential()
        for inputs, outputs in pairwise([features, *hidden]):
            self.logit += nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU())
        self.logit.append(nn.Linear(hidden[-1], 1))

    def forward(self, positions: Tensor) -> Tensor:
        logits: Tensor = self.logit(positions)
        return self.lowest + (1 - self.lowest) * logits.sigmoid()

    def predict(self, positions: Floats) -> Floats:
        with torch.inference_mode():
            return self.forward(torch.from_numpy(positions)).numpy()[:, 0]

    def loss(self, positions: Tensor, values: Tensor) -> Tensor:
        """Cross-entropy, which unlike squared error still pulls where the output saturates."""
        shares = (values - self.lowest) / (1 - self.lowest)
        return binary_cross_entropy_with_logits(self.logit(positions).squeeze(1), shares)
