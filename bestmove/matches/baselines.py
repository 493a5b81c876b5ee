"""A player to measure networks against. It is never served."""

from collections.abc import Sequence
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.network.dense import Dense
from bestmove.network.layers import Layers


class Material(Generic[S, A]):
    """An `Evaluator` that counts material. In a game without material, every value is 0."""

    UNIT = 1 / 128  # the value of a man or a pawn: no lead reaches 1, and sums are exact

    def __init__(self, game: Game[S, A]) -> None:
        self.game, self._worths = game, self.UNIT * np.array(game.material, np.float32)
        layer = self._worths[:, None].astype(np.float64), np.zeros(1)
        self.dense = Dense(Layers([layer]))

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        if not self.game.material:
            return np.zeros(len(states))
        return np.asarray(self.game.encode(states) @ self._worths, np.float64)
