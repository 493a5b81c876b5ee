"""Chess positions from Stockfish's quick games against itself, labelled by its own rating.

At each move it reports several lines, each with the score of its last position. Only a quiet one
is kept: the engine leaves out the captures that it finds in its table, and their score would teach
that a piece on the board is worth nothing. Early in a game the side that is ahead gives its lead
away now and then, so that the pieces come in all proportions while the game stays close.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Generic, Literal, cast

import numpy as np

from bestmove.games.game import UciGame
from bestmove.games.interface.rules import DRAW, S
from bestmove.matches.uci import Engine, Line, read_lines
from bestmove.search.two_player.root import narrowed
from bestmove_training.hyperparameters import (
    DEPTH,
    EXPLORATION,
    GAMES,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import DataSource, Student, TrainingData
from bestmove_training.two_player.games import GamePool, LabelledGame, own_cores

LINES = 12
MOST_ENGINES = 4  # parsing an engine's output takes Python a quarter of the engine's time
RECALLED_PLIES = 6  # plies of history sent to the engine, so that it avoids repetitions
RANDOM_PLIES = 8  # the most random plies that open a game
CARELESS_PLIES = 40, 160  # the range of plies after which both sides play their best
LEAD, GENEROSITY = 0.33, 0.25  # with such a lead, the chance of playing the most level line
NOISE = 0.04  # on the worth of each line, so that games differ
DECIDED, PLAYED_OUT = 0.75, 0.15  # at such a lead, all but this share of the games are given up
ENDGAMES = 0.25  # the share of games that start from a random endgame
LONGEST = 200  # plies
PASSES = 4  # a position costs ten times as much to label as to learn
# Every won position has much the same rating. What tells a network how to finish is how soon the
# game ended, so that has a share in the label, which grows with the lead.
ENDING_SHARE, ENDING_DISCOUNT = 0.35, 0.96


@dataclass(frozen=True, kw_only=True)
class EngineLabels(NetworkSettings):
    optimiser: Literal["muon", "adam"] = "adam"  # Muon overweights rare inputs
    games: int = tunable(GAMES, 64)
    depth: int = tunable(DEPTH, 1)
    exploration: float = tunable(EXPLORATION, 0.02)  # by the side that is ahead

    def data_source(self, network: Student) -> DataSource:
        return EngineLabelled(cast(UciGame[Any], network.game), self)


class EngineLabelled(Generic[S]):
    def __init__(self, game: UciGame[S], settings: EngineLabels) -> None:
        self.game, self.settings = game, settings
        self.pool = GamePool(game, min(own_cores(), MOST_ENGINES))
        self.idle = SimpleQueue[Engine]()
        for _ in range(self.pool.cores):
            self.idle.put(Engine("stockfish", {"MultiPV": str(LINES), "Hash": "1"}))

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        return self.pool.play(self.play, self.settings.games, rng)._replace(passes=PASSES)

    def play(self, rng: np.random.Generator) -> LabelledGame[S]:
        engine = self.idle.get()
        try:
            return self._play(engine, rng)
        finally:
            self.idle.put(engine)

    def _play(self, engine: Engine, rng: np.random.Generator) -> LabelledGame[S]:
        game, state, depth = self.game, self.game.opening, self.settings.depth
        opening, careless = int(rng.integers(RANDOM_PLIES + 1)), int(rng.integers(*CARELESS_PLIES))
        played_out = rng.random() < PLAYED_OUT
        if rng.random() < ENDGAMES:
            state, depth = game.random_endgame(rng), depth + 2
            opening, careless, played_out = 0, 0, True
        states, moves = [state], list[str]()
        rated: list[tuple[int, S, float]] = []
        winner = DRAW
        engine.new_game()
        while not game.outcome(state) and len(moves) < LONGEST:
            since = max(0, len(moves) - RECALLED_PLIES)
            # Without the move counters, by which the engine would scale its scores down.
            start = game.write(states[since]).rsplit(" ", 2)[0]
            action, said = engine.think(start, moves[since:], f"depth {depth}")
            lines = list(read_lines(said))[-LINES:]
            lead = max(lines).worth if lines else 0
            rated += self.ends(state, len(moves), lines)
            if len(moves) < opening:
                action = str(rng.choice(game.actions(state)))
            elif abs(lead) > DECIDED and not played_out:
                mover = len(moves) % 2
                winner = game.players[mover if lead > 0 else 1 - mover]
                break
            elif lines and len(moves) < careless:
                action = self._careless_move(state, lines, rng)
            moves.append(action)
            states.append(state := game.apply(state, action))
        labels, reward = {}, game.reward(state)
        for ply, end, worth in rated:
            left = len(moves) - ply
            ending = reward * (1 if left % 2 else -1) * ENDING_DISCOUNT ** max(left, 0)
            labels[game.position(end)] = end, worth + ENDING_SHARE * abs(worth) * (ending - worth)
        return LabelledGame(list(labels.values()), len(moves), game.outcome(state) or winner)

    def _careless_move(self, state: S, lines: list[Line], rng: np.random.Generator) -> str:
        lead = max(lines).worth
        if lead > LEAD and rng.random() < GENEROSITY:
            return min(lines, key=lambda line: abs(line.worth)).moves[0]
        if lead > 0 and rng.random() < self.settings.exploration:
            return str(rng.choice(self.game.actions(state)))
        noise = narrowed(NOISE, lead)
        return max(lines, key=lambda line: line.worth + noise * rng.gumbel()).moves[0]

    def ends(self, state: S, ply: int, lines: list[Line]) -> Iterator[tuple[int, S, float]]:
        """Yield each line's last position, if quiet, with its ply and its value for the mover."""
        for worth, moves in lines:
            end = state
            for action in moves:
                end = self.game.apply(end, action)
            # A score of exactly 0 is a draw that the engine foresees, and says nothing of the end.
            if worth and self.game.is_quiet(end) and not self.game.outcome(end):
                yield ply + len(moves), end, -worth if len(moves) % 2 else worth
