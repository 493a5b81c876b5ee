"""The training loop that every method shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from math import cos, pi

import numpy as np
import torch

from bestmove.games.interface import AnyGame
from bestmove.games.solitaire import Solitaire
from bestmove_training import supervised
from bestmove_training.lessons import Lesson
from bestmove_training.networks import ValueNetwork
from bestmove_training.settings import Hyperparameters, Point
from bestmove_training.td import SelfPlay

WARM_UP = 0.02  # of the rounds


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Adam's moments for dead units shrink into denormals, which would slow every step."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)  # it is the processor's setting, not torch's alone


@_without_denormals()
def train(
    game: AnyGame, settings: Hyperparameters, seed: int, report: Callable[[Point], None]
) -> ValueNetwork:
    """Train a new network. On one machine, the same seed gives the same weights."""
    torch.set_num_threads(1)  # with more, the order of sums and so the weights would vary
    torch.manual_seed(seed)
    network = ValueNetwork(game.features, settings.hidden, lowest=-1 if game.players else 0)
    optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: _pace((done + 0.5) / settings.rounds)
    )
    lessons = _lessons(game, network, np.random.default_rng(seed))

    for number, lesson in enumerate(islice(lessons, settings.rounds), start=1):
        positions, values = torch.from_numpy(lesson.positions), torch.from_numpy(lesson.values)
        losses = []
        for batch in torch.randperm(len(values)).tensor_split(
            max(1, len(values) // settings.batch_size)
        ):
            loss = network.loss(positions[batch], values[batch])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            losses.append(loss.item())
        schedule.step()
        report({"round": number, "loss": float(np.mean(losses)), **lesson.figures})
    return network.eval()


def _lessons(game: AnyGame, network: ValueNetwork, rng: np.random.Generator) -> Iterator[Lesson]:
    if isinstance(game, Solitaire):
        return SelfPlay(game, network, rng).lessons()
    return supervised.lessons(game)


def _pace(progress: float) -> float:
    """The share of the peak learning rate to use at this point of the run."""
    return min(progress / WARM_UP, (1 + cos(pi * progress)) / 2)
