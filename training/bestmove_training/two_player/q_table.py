"""Tabular Q-learning, for a game that is far too large for it. A baseline, never served."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from bestmove import load_network
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import A, S
from bestmove.matches.play import PlayedMove, Player, at_random, play_game, searching
from bestmove_training.hyperparameters import (
    Exploring,
    TableSettings,
)
from bestmove_training.learners import Learner, RoundReport, game_figures

RATED_GAMES = 10


@dataclass(frozen=True, kw_only=True)
class QLearning(TableSettings):
    baseline = True

    games: int = 100
    exploration: float = 0.3
    final_exploration: float = 0.3

    def learner(self, game: AnyGame) -> Learner:
        return QTable(game, self)


class QTable(Learner, Generic[S, A]):
    """A `Learner` with one number for each move in each position, which starts at 0."""

    game: Game[S, A]

    def __init__(self, game: Game[S, A], settings: Exploring) -> None:
        self.game, self.settings = game, settings
        self.worths: dict[str, dict[A, float]] = {}  # by written state; only those that are not 0

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        return np.array([self._best(state) for state in states])

    def learn(self, rng: np.random.Generator, progress: float) -> RoundReport:
        chance, exploration = Random(int(rng.integers(2**62))), self.settings.exploring(progress)
        games = [self._play(chance, exploration) for _ in range(self.settings.games)]
        lengths, outcomes = zip(*games, strict=True)
        figures = game_figures(lengths, outcomes)
        figures["entries"] = len(self.worths)
        number = round(progress * self.settings.rounds + 0.5)
        rated = rating(self.game, lambda state, *_: PlayedMove(self._choose(state, chance)), number)
        return RoundReport(figures | rated, len(games))

    def save(self) -> dict[str, Any]:
        return {key: dict(worths) for key, worths in self.worths.items()}

    def load(self, saved: dict[str, Any]) -> None:
        self.worths = {key: dict(worths) for key, worths in saved.items()}

    def reference_curves(self, rounds: int) -> dict[str, list[dict[str, float]]]:
        return {"starter": starters_curve(self.game, rounds)}

    def _play(self, rng: Random, exploration: float) -> tuple[int, str]:
        game, settings, state, plies = self.game, self.settings, self.game.opening, 0
        while not (outcome := game.outcome(state)):
            exploring = rng.random() < exploration
            action = rng.choice(game.actions(state)) if exploring else self._choose(state, rng)
            key, after = game.write(state), game.apply(state, action)
            target = game.reward(after) or -settings.discount * self._best(after)
            old = self.worths.get(key, {}).get(action, 0)
            if target != old:
                new = old + settings.learning_rate * (target - old)
                self.worths.setdefault(key, {})[action] = new
            state, plies = after, plies + 1
        return plies, outcome

    def _best(self, state: S) -> float:
        known = self.worths.get(self.game.write(state))
        return max((known.get(a, 0) for a in self.game.actions(state)), default=0) if known else 0

    def _choose(self, state: S, rng: Random) -> A:
        """A move with the highest Q-value, by the table alone and with no lookahead."""
        actions = self.game.actions(state)
        if known := self.worths.get(self.game.write(state)):
            best = self._best(state)
            actions = [action for action in actions if known.get(action, 0) == best]
        return rng.choice(actions)


def starters_curve(game: Game[S, A], rounds: int) -> list[dict[str, float]]:
    """How the shipped network does, with no search, in the games on which each round is rated."""
    player = searching(load_network(game), budget=0)
    return [{"round": number, **rating(game, player, number)} for number in range(1, rounds + 1)]


def rating(game: Game[S, A], player: Player[S, A], seed: int) -> dict[str, float]:
    """A player's rating and mean game length against a random player. A draw counts as 0."""
    games = [play_game(game, (player, at_random(game)), seed, n) for n in range(RATED_GAMES)]
    return {
        "rating": 400 * fmean(2 * each.score - 1 for each in games),
        "rated_plies": fmean(len(each.actions) for each in games),
    }
