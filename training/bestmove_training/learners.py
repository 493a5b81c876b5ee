"""What the methods have in common: a learner that the loop drives, and its training data."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.game import AnyGame
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import DRAW
from bestmove.network.runtime import Evaluator


class RoundReport(NamedTuple):
    """A round's statistics, for the learning curve and the run's progress."""

    figures: dict[str, float]  # the method's own measures of progress, for the learning curve
    episodes: int = 0
    solution: list[int] | None = None  # a game that was solved from the opening


def game_figures(lengths: Sequence[int], outcomes: Sequence[str | None]) -> dict[str, float]:
    """A round's `figures`, from the plies and the outcome of each of its games."""
    return {"plies": fmean(lengths), "draws": outcomes.count(DRAW) / len(outcomes)}


class Rows(Protocol):
    """An array of encoded positions, or something smaller that gives its rows."""

    def __getitem__(self, rows: NDArray[np.intp], /) -> Floats: ...


@dataclass
class StoredRows:
    """`Rows`, with eight inputs to a byte where all are 0 or 1. Chess has millions a round."""

    game: AnyGame
    stored: NDArray[Any]

    @classmethod
    def of(cls, game: AnyGame, rows: Floats) -> Self:
        return cls(game, np.packbits(rows != 0, axis=1) if game.binary else rows)

    def __getitem__(self, rows: NDArray[np.intp], /) -> Floats:
        if not self.game.binary:
            return self.stored[rows]
        return np.unpackbits(self.stored[rows], axis=1, count=self.game.features).astype(np.float32)


class TrainingData(NamedTuple):
    positions: Rows
    values: Floats  # [N], the target value of each position
    played: RoundReport
    # [N], only with values of 0 or 1: positions with the same number are children of one position.
    siblings: NDArray[np.intp] | None = None
    are_logits: bool = False  # whether `values` are for the output before its sigmoid
    focus: float = 0  # with `are_logits`: if given, errors count for less beyond this logit
    passes: int = 1  # epochs over this data: more where it is costly to make
    replay: int = 0  # with `StoredRows`: the size of the replay buffer that they go through


DataSource: TypeAlias = Callable[[np.random.Generator, float], TrainingData]
"""Makes a round's data from a random generator and the share of the run that is done. It keeps
nothing between rounds, so a checkpoint need not hold it."""


class Student(Evaluator[Any, Any], Protocol):
    """The network that is being trained, as a data source sees it."""

    def predict_logits(self, positions: Floats) -> Floats:
        """The network's outputs before the last sigmoid, for encoded positions."""

    def snapshot(self) -> Evaluator[Any, Any]:
        """The network with its current weights, as the `Evaluator` that searches fastest."""


class Learner(ABC):
    """A network or table that the loop trains. It is an `Evaluator`, so it can be graded."""

    game: AnyGame
    dense = None

    @abstractmethod
    def evaluate(self, states: Sequence[Any]) -> NDArray[np.float64]: ...

    @abstractmethod
    def learn(self, rng: np.random.Generator, progress: float) -> RoundReport:
        """Train for one round. `progress` is the share of the run that is done."""

    @abstractmethod
    def save(self) -> dict[str, Any]:
        """A copy of all that it has learned, in tensors and plain values."""

    @abstractmethod
    def load(self, saved: dict[str, Any]) -> None: ...

    def reference_curves(self, rounds: int) -> dict[str, list[dict[str, float]]]:
        """Other players' curves, by name, to plot beside its own."""
        return {}
