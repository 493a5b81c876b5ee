"""Tabular TD: one number for each position that self-play has met. A baseline, never served."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove_training.hyperparameters import (
    Exploring,
    TableSettings,
)
from bestmove_training.learners import Learner, RoundReport
from bestmove_training.two_player.td import play


@dataclass(frozen=True, kw_only=True)
class TabularTd(TableSettings):
    def learner(self, game: AnyGame) -> Learner:
        return Table(game, self)


class Table(Learner, Generic[S, A]):
    """A `Learner` with a value for each position, which starts at 0, a draw."""

    game: Game[S, A]

    def __init__(self, game: Game[S, A], settings: Exploring) -> None:
        self.game, self.settings = game, settings
        self.values: dict[str, float] = {}  # for the side to move

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        return np.array([self.values.get(self._key(state), 0.0) for state in states])

    def learn(self, rng: np.random.Generator, progress: float) -> RoundReport:
        targets, played = play(self, self.settings, rng, progress)
        errors = []
        for state, target in targets.items():
            key = self._key(state)
            errors.append(target - self.values.setdefault(key, 0.0))
            self.values[key] += self.settings.learning_rate * errors[-1]
        figures = {"loss": fmean(error**2 for error in errors), "entries": len(self.values)}
        return played._replace(figures=figures | played.figures)

    def save(self) -> dict[str, Any]:
        return dict(self.values)

    def load(self, saved: dict[str, Any]) -> None:
        self.values = dict(saved)

    def _key(self, state: S) -> str:
        return self.game.write(self.game.canonical(state) if self.settings.symmetry else state)
