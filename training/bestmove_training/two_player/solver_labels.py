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
        return fmean(next_peril(state, action, careless=True) for action in game.actions(state))

    @cache
    def prospect(state: S) -> float:
        """The same chance, where that other player is to move."""
        if solution.values[state]:
            return float(solution.values[state] > 0)
        safe = (each for each in game.actions(state) if solution.worth(state, each) == 0)
        return max(next_peril(state, action, careless=False) for action in safe)

    def next_peril(state: S, action: A, *, careless: bool) -> float:
        if game.outcome(after := game.apply(state, action)):
            return float(game.reward_for(state, after) == (-1 if careless else 1))
        return peril(after) if careless == game.keeps_turn(state, after) else prospect(after)

    key = game.canonical if settings.symmetry else lambda state: state
    values = {
        key(state): value or -settings.traps * peril(state)
        for state, value in solution.values.items()
    }
    data = TrainingData(
        game.encode(list(values)), np.fromiter(values.values(), np.float32), RoundReport({})
    )
    return lambda rng, progress: data
