"""Exact minimax for two-player games that are small enough to walk whole.

It labels training data and marks exams. Served moves never come from here.
"""

from collections.abc import Iterator
from typing import Generic

import numpy as np

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.grading.question import Question

DISCOUNT = 0.9  # for each ply, so that a quick win is worth more than a slow one


class Solution(Generic[S, A]):
    """A solved game. `values` has each reachable unfinished position's value for the mover.

    A value is above 0 for a win, 0 for a draw and below 0 for a loss.
    """

    def __init__(self, game: Game[S, A]) -> None:
        self.game = game
        self.values: dict[S, float] = {}
        self._solve(game.opening)

    def worth(self, state: S, action: A) -> float:
        """The value of an action to the side that plays it."""
        after = self.game.apply(state, action)
        if self.game.outcome(after):
            return self.game.reward_for(state, after)
        return (DISCOUNT if self.game.keeps_turn(state, after) else -DISCOUNT) * self._solve(after)

    def questions(self) -> Iterator[Question[S, A]]:
        for state, value in self.values.items():
            actions = self.game.actions(state)
            keeping = (a for a in actions if np.sign(self.worth(state, a)) == np.sign(value))
            yield Question(state, frozenset(keeping))

    def _solve(self, state: S) -> float:
        if state not in self.values:
            self.values[state] = max(self.worth(state, each) for each in self.game.actions(state))
        return self.values[state]
