"""Chess positions from Stockfish's quick games against itself, labelled by its own rating.

At each move it reports several lines. A line ends where nothing is left to capture, and its score
is that of this last position, which is the kind that a search asks a network about. Early in a game
the side that is ahead blunders now and then, so that the pieces come in all proportions.
"""

from collections.abc import Iterator
from queue import SimpleQueue
from typing import Generic

import numpy as np

from bestmove.games.interface import DRAW, S, UciGame
from bestmove.matches.uci import Engine, Line, read_lines
from bestmove_training.distributed import own_cores
from bestmove_training.learners import TrainingData
from bestmove_training.settings import EngineLabels
from bestmove_training.two_player.games import GamePool, PlayedGame

LINES = 12
MOST_ENGINES = 4  # reading what they say takes Python a quarter of their time
RECALLED_PLIES = 6  # that the engine is told, so that it does not repeat itself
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
        self.pool = GamePool(game, min(own_cores(), MOST_ENGINES))
        self.idle = SimpleQueue[Engine]()
        for _ in range(self.pool.threads):
            self.idle.put(Engine("stockfish", {"MultiPV": str(LINES), "Hash": "1"}))

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        return self.pool.play(self.play, self.settings.games, rng)

    def play(self, rng: np.random.Generator) -> PlayedGame[S]:
        engine = self.idle.get()
        try:
            return self._play(engine, rng)
        finally:
            self.idle.put(engine)

    def _play(self, engine: Engine, rng: np.random.Generator) -> PlayedGame[S]:
        game, state, depth = self.game, self.game.opening, self.settings.depth
        opening, careless = rng.integers([RANDOM_PLIES + 1, CARELESS_PLIES]).tolist()
        if rng.random() < ENDGAMES:
            state, depth, opening, careless = game.random_endgame(rng), depth + 2, 0, 0
        states, moves = [state], list[str]()
        rated: list[tuple[int, S, float]] = []
        engine.new_game()
        while not game.outcome(state) and len(moves) < LONGEST:
            since = max(0, len(moves) - RECALLED_PLIES)
            action, said = engine.think(game.write(states[since]), moves[since:], f"depth {depth}")
            lines = list(read_lines(said))[-LINES:]
            rated += self.ends(state, len(moves), lines)
            leading = len(moves) < careless and lines and max(lines).worth > 0
            if len(moves) < opening or (leading and rng.random() < self.settings.exploration):
                actions = game.actions(state)
                action = actions[rng.integers(len(actions))]
            moves.append(action)
            states.append(state := game.apply(state, action))
        labels, reward = {}, game.reward(state)
        for ply, end, worth in rated:
            left = len(moves) - ply
            ending = reward * (1 if left % 2 else -1) * ENDING_DISCOUNT ** max(left, 0)
            labels[game.position(end)] = end, worth + ENDING_SHARE * abs(worth) * (ending - worth)
        return PlayedGame(list(labels.values()), len(moves), game.outcome(state) or DRAW)

    def ends(self, state: S, ply: int, lines: list[Line]) -> Iterator[tuple[int, S, float]]:
        """Where each line leads: the ply, the position, and its worth to the side to move there."""
        for worth, moves in lines:
            end = state
            for action in moves:
                end = self.game.apply(end, action)
            # A score of exactly 0 is a draw that the engine foresees, and says nothing of the end.
            if worth and not self.game.outcome(end):
                yield ply + len(moves), end, -worth if len(moves) % 2 else worth
