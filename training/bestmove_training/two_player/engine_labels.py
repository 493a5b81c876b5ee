"""Chess positions from Stockfish's quick games against itself, labelled by its own rating.

At each move it reports several lines. A line ends where nothing is left to capture, and its score
is that of this last position, which is the kind that a search asks a network about. Early in a game
the side that is ahead blunders now and then, so that the pieces come in all proportions.
"""

from collections.abc import Hashable, Iterator
from typing import Generic

import numpy as np

from bestmove.games.interface import DRAW, S, UciGame
from bestmove.grading.exams import questions
from bestmove.matches.uci import Engine, Line, read_lines
from bestmove_training.learners import RoundReport, TrainingData, game_figures
from bestmove_training.settings import EngineLabels

LINES = 6
RANDOM_PLIES = 8  # at the most, to open a game
CARELESS_PLIES = 120  # at the most, after which both sides do their best
ENDGAMES = 0.25  # the share of games that start from one
LONGEST = 300  # plies
# Every won position has much the same rating. What tells a network how to finish is how soon the
# game ended, so that has a share in the label, which grows with the lead.
ENDING_SHARE, ENDING_DISCOUNT = 0.35, 0.96


class EngineLabelled(Generic[S]):
    def __init__(self, game: UciGame[S], settings: EngineLabels) -> None:
        self.game, self.settings = game, settings
        self.engine = Engine("stockfish", {"MultiPV": str(LINES), "Hash": "1"})
        self.exam = {game.position(each.state) for each in questions(game)}

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        labels: dict[Hashable, tuple[S, float]] = {}
        games = [self.play(rng, labels) for _ in range(self.settings.games)]
        states, values = zip(*(v for key, v in labels.items() if key not in self.exam), strict=True)
        lengths, outcomes = zip(*games, strict=True)
        figures = game_figures(lengths, outcomes)
        return TrainingData(
            self.game.encode(states), np.array(values, np.float32), RoundReport(figures, len(games))
        )

    def play(
        self, rng: np.random.Generator, labels: dict[Hashable, tuple[S, float]]
    ) -> tuple[int, str]:
        """Add one game's labels. Gives its length and its outcome."""
        game, state, depth = self.game, self.game.opening, self.settings.depth
        opening, careless = rng.integers([RANDOM_PLIES + 1, CARELESS_PLIES]).tolist()
        if rng.random() < ENDGAMES:
            state, depth, opening, careless = game.random_endgame(rng), depth + 2, 0, 0
        start, moves = game.write(state), list[str]()
        rated: list[tuple[int, S, float]] = []
        self.engine.new_game()
        while not game.outcome(state) and len(moves) < LONGEST:
            action, said = self.engine.think(start, moves, f"depth {depth}")
            lines = list(read_lines(said))
            rated += self.ends(state, len(moves), lines)
            leading = len(moves) < careless and lines and max(lines).worth > 0
            if len(moves) < opening or (leading and rng.random() < self.settings.exploration):
                actions = game.actions(state)
                action = actions[rng.integers(len(actions))]
            moves.append(action)
            state = game.apply(state, action)
        for ply, end, worth in rated:
            left = len(moves) - ply
            ending = game.reward(state) * (1 if left % 2 else -1) * ENDING_DISCOUNT ** max(left, 0)
            labels[game.position(end)] = end, worth + ENDING_SHARE * abs(worth) * (ending - worth)
        return len(moves), game.outcome(state) or DRAW

    def ends(self, state: S, ply: int, lines: list[Line]) -> Iterator[tuple[int, S, float]]:
        """Where each line leads: the ply, the position, and its worth to the side to move there."""
        for worth, moves in lines:
            end = state
            for action in moves:
                end = self.game.apply(end, action)
            # A score of exactly 0 is a draw that the engine foresees, and says nothing of the end.
            if worth and not self.game.outcome(end):
                yield ply + len(moves), end, -worth if len(moves) % 2 else worth
