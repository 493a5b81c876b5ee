"""Learning a small two-player game from the labels of an exact solver.

Minimax calls all draws equal. Here a draw is worth more the likelier a random opponent is to go
wrong in it, so that the network sets traps where that risks nothing.
"""

from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.grading.solver import Solution
from bestmove_training.hyperparameters import (
    Field,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import DataSource, RoundReport, Student, TrainingData


@dataclass(frozen=True, kw_only=True)
class MinimaxLabels(NetworkSettings):
    traps: float = tunable(
        Field("number", "The worth of a draw that is easily lost.", most=0.5), 0.5
    )

    def data_source(self, network: Student) -> DataSource:
        return labelled(network.game, self)


def labelled(game: Game[S, A], settings: MinimaxLabels) -> DataSource:
    """Every open position with its value, the same in each round.

    A position is encoded from the mover's side, so these also cover the games that the other
    side starts.
    """
    solution = Solution(game)

    @cache
    def peril(state: S) -> float:
        """The chance that a random mover loses to a player who never gives a draw away."""
        replies = (game.apply(state, action) for action in game.actions(state))
        return 0 if game.outcome(state) else fmean(map(prospect, replies))

    def prospect(state: S) -> float:
        if game.outcome(state):
            return 0
        if solution.values[state] > 0:
            return 1
        safe = (each for each in game.actions(state) if solution.worth(state, each) == 0)
        return max(peril(game.apply(state, action)) for action in safe)

    key = game.canonical if settings.symmetry else lambda state: state
    values = {
        key(state): value or -settings.traps * peril(state)
        for state, value in solution.values.items()
    }
    data = TrainingData(
        game.encode(list(values)), np.fromiter(values.values(), np.float32), RoundReport({})
    )
    return lambda rng, progress: data
