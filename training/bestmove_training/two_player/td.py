"""Temporal-difference self-play for two players, with no solver.

Games explore, but a position's target is that of nearly greedy play: mostly its best move's value,
and a little of its average move's. That little makes a draw in which the opponent can go wrong
worth more than a dead one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bestmove.games.interface.rules import A, S
from bestmove.network.runtime import Evaluator
from bestmove_training.hyperparameters import (
    Exploring,
    NetworkSettings,
)
from bestmove_training.learners import DataSource, RoundReport, Student, TrainingData

CARELESS = 0.1  # the share of a target that comes from the average move


@dataclass(frozen=True, kw_only=True)
class OneStepSelfPlay(NetworkSettings, Exploring):
    def data_source(self, network: Student) -> DataSource:
        return self_play(network, self)


def self_play(evaluator: Evaluator[S, A], settings: Exploring) -> DataSource:
    def make_data(rng: np.random.Generator, progress: float) -> TrainingData:
        targets, played = play(evaluator, settings, rng, progress)
        values = np.fromiter(targets.values(), np.float32)
        return TrainingData(evaluator.game.encode(list(targets)), values, played)

    return make_data


def play(
    evaluator: Evaluator[S, A], settings: Exploring, rng: np.random.Generator, progress: float
) -> tuple[dict[S, float], RoundReport]:
    """Play a round's games side by side. Gives each position's target, for the side to move."""
    game = evaluator.game
    exploration = settings.exploring(progress)
    targets: dict[S, float] = {}
    games = Counter({game.opening: settings.games})  # how many are at each position
    while games:
        following = Counter[S]()
        for state, (children, worths) in _choices(evaluator, list(games), settings).items():
            targets[state] = (1 - CARELESS) * max(worths) + CARELESS * fmean(worths)
            chances = np.full(len(children), exploration / len(children))
            chances[np.argmax(worths)] += 1 - exploration
            for child, count in zip(children, rng.multinomial(games[state], chances), strict=True):
                if count and not game.outcome(child):
                    following[child] += count
        games = following
    return targets, RoundReport({"exploration": exploration}, settings.games)


def _choices(
    evaluator: Evaluator[S, A], states: Sequence[S], settings: Exploring
) -> dict[S, tuple[list[S], list[float]]]:
    """Where each state's moves lead and what they are worth to the mover, rated in one batch."""
    game = evaluator.game
    key = game.canonical if settings.symmetry else lambda state: state
    after = {state: [key(game.apply(state, a)) for a in game.actions(state)] for state in states}
    children = list(dict.fromkeys(child for each in after.values() for child in each))
    estimates = dict(zip(children, evaluator.evaluate(children).tolist(), strict=True))

    def worth(state: S, child: S) -> float:
        if game.outcome(child):
            return game.reward_for(state, child)
        sign = 1 if game.keeps_turn(state, child) else -1
        return float(sign * settings.discount * estimates[child])

    return {state: (each, [worth(state, x) for x in each]) for state, each in after.items()}
