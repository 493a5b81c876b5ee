"""What a training run can be told, and what it reports. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from bestmove.games.interface import AnyGame

Method: TypeAlias = Literal["td", "supervised"]
Point: TypeAlias = dict[str, float]
"""One round on the learning curve: its `round`, its mean `loss`, and the method's own figures."""


@dataclass(frozen=True)
class Hyperparameters:
    hidden: tuple[int, ...]  # the width of each hidden layer
    rounds: int  # each round gathers positions, then learns from them once
    learning_rate: float  # at its peak; it warms up, then falls along a cosine
    batch_size: int


DEFAULTS: dict[Method, Hyperparameters] = {
    "td": Hyperparameters(hidden=(128, 128), rounds=150, learning_rate=5e-3, batch_size=256),
    "supervised": Hyperparameters(hidden=(96, 96), rounds=300, learning_rate=1e-2, batch_size=128),
}


def method_for(game: AnyGame) -> Method:
    return "supervised" if game.players else "td"
