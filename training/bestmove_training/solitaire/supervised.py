"""Learning solitaire from the labels of an exact solver.

Games start from solvable positions, and go on with the winning move that the network likes best.
So it is taught the positions that its own play leads to, each with all its choices. Rating
a position costs far less than learning it, so those that it already gets right are mostly skipped.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from bestmove.games.interface.encoding import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove_training.hyperparameters import (
    GAMES,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import DataSource, RoundReport, Student, TrainingData
from bestmove_training.solitaire.arrays import BoardArrays, best_of_each
from bestmove_training.solitaire.solver import Solvable

GOING_ON = 0.82  # the chance that a game goes on at each later move: endgames are soon learned
# A position is always taught if the network's softmax gives losing moves the share DOUBTFUL, and
# otherwise with a chance in proportion to that share, but of at least LEAST_CHANCE.
DOUBTFUL, LEAST_CHANCE = 0.05, 0.03
LOGIT_LIMIT = 80  # keeps an exponential within float32


@dataclass(frozen=True, kw_only=True)
class SolitaireLabels(NetworkSettings):
    games: int = tunable(GAMES, 2048)

    def data_source(self, network: Student) -> DataSource:
        return SolverLabelled(cast(Solitaire, network.game), self, network.predict_logits)


class SolverLabelled:
    def __init__(
        self, game: Solitaire, settings: SolitaireLabels, logits: Callable[[Floats], Floats]
    ) -> None:
        self.game, self.settings, self.logits = game, settings, logits
        self.pegs = BoardArrays(game)
        self.solvable = Solvable(self.pegs)

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        pegs = self.pegs
        # Few positions have nearly all their pegs, so the opening would never be drawn.
        boards = np.append(rng.choice(self.solvable.boards, self.settings.games), pegs.opening)
        plies, moves = [], 0
        while len(boards := boards[~pegs.held_out(boards) & ~pegs.stuck(boards)]):
            origins, children = pegs.children(pegs.mirror(boards, rng))
            wins, logits = self.solvable.labels(children), self.logits(pegs.encode(children))
            odds = np.exp(logits.clip(-LOGIT_LIMIT, LOGIT_LIMIT))
            astray = np.bincount(origins, odds * ~wins) / np.bincount(origins, odds)
            chosen = rng.random(len(boards)) < np.maximum(astray / DOUBTFUL, LEAST_CHANCE)
            taught = chosen[origins] & ~pegs.held_out(children)
            plies.append((children[taught], wins[taught], moves + origins[taught]))
            moves += len(boards)

            liked = children[wins][best_of_each(origins[wins], logits[wins], 1)]
            early = np.bitwise_count(liked) > 0.7 * len(self.game.cells)
            boards = np.unique(pegs.canonical(liked[early | (rng.random(len(liked)) < GOING_ON)]))
        children, wins, siblings = map(np.concatenate, zip(*plies, strict=True))
        played = RoundReport({}, self.settings.games + 1)
        return TrainingData(pegs.encode(children), wins.astype(np.float32), played, siblings)
