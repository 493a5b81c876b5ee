"""Learning from the labels of an exact solver."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from bestmove.games.interface import A, Game, S
from bestmove.grading.solver import Solution
from bestmove_training.lessons import Lesson


def lessons(game: Game[S, A]) -> Iterator[Lesson]:
    """Every open position with its minimax value, over and over.

    A position is encoded from the mover's side, so these also cover the games that the other
    side starts.
    """
    values = Solution(game).values
    return repeat(Lesson(game.encode(list(values)), np.fromiter(values.values(), np.float32), {}))
