"""What the methods have in common: a learner that the loop drives, and the lessons it takes."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.interface import DRAW, Floats
from bestmove.network.runtime import Valuer


class Played(NamedTuple):
    """What a round has to report."""

    figures: dict[str, float]  # the method's own measures of progress, for the learning curve
    episodes: int = 0
    solution: list[int] | None = None  # a game that was solved from the opening


def duel_figures(lengths: Sequence[int], outcomes: Sequence[str | None]) -> dict[str, float]:
    """A round's `figures`, from the plies and the outcome of each of its games."""
    return {"plies": fmean(lengths), "draws": outcomes.count(DRAW) / len(outcomes)}


class Lesson(NamedTuple):
    positions: Floats  # [N, F], from the game's `encode`
    values: Floats  # [N], what the network should say of each
    played: Played
    # [N], where values are 0 or 1: positions with one number here are the choices of one move.
    siblings: NDArray[np.intp] | None = None


Teacher: TypeAlias = Callable[[np.random.Generator, float], Lesson]
"""Makes a round's lesson from its own dice and the share of the run that is done. It keeps nothing
between rounds, so a checkpoint need not hold it."""


class Learner(Valuer[Any, Any], Protocol):
    def learn(self, rng: np.random.Generator, progress: float) -> Played:
        """Do one round."""

    def save(self) -> dict[str, Any]:
        """A copy of all that it has learned, in tensors and plain values."""

    def load(self, saved: dict[str, Any]) -> None: ...
