"""Learning solitaire from the labels of an exact solver.

Games start from solvable positions, and go on with the winning move that the network likes best.
So it is taught the positions that its own play leads to, each with all its choices.
"""

from collections.abc import Callable

import numpy as np

from bestmove.games.interface import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.learners import RoundReport, TrainingData
from bestmove_training.settings import SolitaireLabels
from bestmove_training.solitaire.arrays import BoardArrays, best_of_each
from bestmove_training.solitaire.solver import Solvable

GOING_ON = 0.9  # of the games, at each move: endgames are few and soon learned


class SolverLabelled:
    def __init__(
        self, game: Solitaire, settings: SolitaireLabels, predict: Callable[[Floats], Floats]
    ) -> None:
        self.game, self.settings, self.predict = game, settings, predict
        self.pegs = BoardArrays(game)
        self.solvable = Solvable(self.pegs)

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        pegs = self.pegs
        # Few positions have nearly all their pegs, so the opening would never be drawn.
        boards = np.append(rng.choice(self.solvable.boards, self.settings.games), self.game.opening)
        plies, moves = [], 0
        while len(boards := boards[~pegs.in_exam(boards)]):
            origins, children = pegs.children(pegs.mirror(boards, rng))
            wins = self.solvable.labels(children)
            allowed = ~pegs.in_exam(children)
            plies.append((children[allowed], wins[allowed], moves + origins[allowed]))
            moves += len(boards)

            origins, children = origins[wins], children[wins]
            liked = children[best_of_each(origins, self.predict(pegs.encode(children)), 1)]
            early = np.bitwise_count(liked) > 0.7 * len(self.game.cells)
            boards = np.unique(pegs.canonical(liked[early | (rng.random(len(liked)) < GOING_ON)]))
        children, wins, siblings = map(np.concatenate, zip(*plies, strict=True))
        played = RoundReport({}, self.settings.games + 1)
        return TrainingData(pegs.encode(children), wins.astype(np.float32), played, siblings)
