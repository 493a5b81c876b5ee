"""Fits a network to the data that each round gives it."""

from collections.abc import Sequence
from copy import deepcopy
from math import cos, pi
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from bestmove_training.distributed import SINGLE_PROCESS, ProcessGroup
from bestmove_training.hyperparameters import NetworkSettings
from bestmove_training.learners import DataSource, Learner, RoundReport, TrainingData
from bestmove_training.network.model import ValueNetwork
from bestmove_training.network.muon import Muon
from bestmove_training.network.replay import ReplayBuffer

WARM_UP = 0.02  # the share of the run over which the learning rate warms up
CHOICE_WEIGHT = 0.3  # the weight of `_choice_loss`, relative to the loss on values
LOGIT_LIMIT = 30  # keeps an exponential within float32


class NetworkLearner(Learner):
    """A `Learner` that is a network."""

    def __init__(
        self,
        network: ValueNetwork,
        settings: NetworkSettings,
        source: DataSource,
        group: ProcessGroup = SINGLE_PROCESS,
    ) -> None:
        self.game, self.network = network.game, network
        self.settings, self.source, self.group = settings, source, group
        self.buffer = ReplayBuffer(self.game, mirrored=settings.symmetry)
        others = list(network.parameters())
        self.optimisers: list[torch.optim.Optimizer] = []
        if settings.optimiser == "muon":
            hidden_weights = slice(0, -2, 2)  # weights and biases alternate; the output's are last
            self.optimisers.append(Muon(others[hidden_weights]))
            del others[hidden_weights]
        self.optimisers.append(
            torch.optim.AdamW(others, weight_decay=settings.weight_decay, fused=True)
        )

    def evaluate(self, states: Sequence[Any]) -> NDArray[np.float64]:
        return self.network.evaluate(states)

    def learn(self, rng: np.random.Generator, progress: float) -> RoundReport:
        data, losses = self.source(rng, progress), []
        if data.replay:
            self.buffer.add(data, self.group)
            data = self.buffer.draw(data, rng)
        steps = max(1, sum(self.group.gather(len(data.values))) // self.settings.batch_size)
        batches = [each for _ in range(data.passes) for each in _batches(data, steps, rng)]
        del batches[min(self.group.gather(len(batches))) :]  # all processes must step together
        for step, batch in enumerate(batches):
            done = progress + ((step + 0.5) / len(batches) - 0.5) / self.settings.rounds
            pace = min(done / WARM_UP, (1 + cos(pi * done)) / 2)
            loss = self._loss(data, batch)
            self.network.zero_grad()
            torch.autograd.backward(loss)
            self.group.average(p.grad for p in self.network.parameters() if p.grad is not None)
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = pace * self.settings.learning_rate
                optimiser.step()
            losses.append(loss.item())
        figures = {"loss": fmean(losses or [0]), **data.played.figures}
        return data.played._replace(figures=figures)

    def _loss(self, data: TrainingData, batch: NDArray[np.intp]) -> Tensor:
        """The batch's loss. Both losses take logits, so their gradients survive saturation."""
        network = self.network
        logits = network.logits(network.tensor(data.positions[batch])).squeeze(1)
        if data.are_logits:
            targets = network.tensor(data.values[batch])
            if data.focus:
                logits, targets = (logits / data.focus).asinh(), (targets / data.focus).asinh()
            return mse_loss(logits, targets)
        shares = network.tensor((data.values[batch] - network.lowest) / (1 - network.lowest))
        loss = binary_cross_entropy_with_logits(logits, shares)
        if data.siblings is None:
            return loss
        _, moves = np.unique(data.siblings[batch], return_inverse=True)
        return loss + CHOICE_WEIGHT * _choice_loss(logits, shares, network.tensor(moves))

    def save(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict() for optimiser in self.optimisers]
        learned = deepcopy({"network": self.network.state_dict(), "optimisers": optimisers})
        return learned | {"buffer": self.buffer.save()}  # whose arrays are never changed

    def load(self, saved: dict[str, Any]) -> None:
        self.network.load_state_dict(saved["network"])
        for optimiser, state in zip(self.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        if "buffer" in saved:  # from checkpoint format 3
            self.buffer.load(saved["buffer"])


def _batches(data: TrainingData, count: int, rng: np.random.Generator) -> list[NDArray[np.intp]]:
    """The rows, dealt at random into batches that keep siblings together."""
    rows = len(data.values)
    families = np.arange(rows) if data.siblings is None else data.siblings
    hands = rng.permutation(families.max(initial=0) + 1)[families] % count
    return [*filter(len, np.split(hands.argsort(kind="stable"), np.bincount(hands).cumsum()))]


def _choice_loss(logits: Tensor, right: Tensor, moves: Tensor) -> Tensor:
    """The negative log probability that a softmax over each set of siblings picks a right one.

    To find one right move asks much less of a network than to know them all.
    """
    odds, totals = logits.clamp(-LOGIT_LIMIT, LOGIT_LIMIT).exp(), logits.new_zeros(len(moves))
    everything, rightly = totals.index_add(0, moves, odds), totals.index_add(0, moves, odds * right)
    possible = rightly > 0
    return (everything[possible].log() - rightly[possible].log()).sum() / possible.sum().clamp(1)
