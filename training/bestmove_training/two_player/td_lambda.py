"""TD(λ) self-play, for games that are too long to learn one step at a time.

A round's games are played side by side, to their ends. Each move is the best by the network, once
any exchange that follows it has been played out. A position's target blends its best move's worth
with the next position's target, unless the move that was played was a random one.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from bestmove.games.interface import A, S
from bestmove.grading.exams import questions
from bestmove.network.runtime import Evaluator
from bestmove_training.learners import RoundReport, TrainingData, game_figures
from bestmove_training.settings import TraceSelfPlay

RANDOM_PLIES = 8  # at the most, to open a game
ASIDES = 0.5  # positions that were only looked at, for each one that was played


class Ply(NamedTuple, Generic[S]):
    state: S
    best: float  # the worth of its best move
    greedy: bool  # whether that move was played


class SelfPlay(Generic[S, A]):
    def __init__(self, evaluator: Evaluator[S, A], settings: TraceSelfPlay) -> None:
        self.evaluator, self.game, self.settings = evaluator, evaluator.game, settings
        self.exam = {self.game.position(each.state) for each in questions(self.game)}

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        game, asides = self.game, list[tuple[S, float]]()
        games, outcomes = self.play(rng, self.settings.exploring(progress), asides)
        targets = [target for plies in games for target in self.back_up(plies)]
        # A position with a capture to make is seldom played into, but a search has to order them.
        picks = rng.permutation(len(asides))[: int(ASIDES * len(targets))]
        targets += [asides[pick] for pick in picks]
        states, values = zip(
            *(t for t in targets if game.position(t[0]) not in self.exam), strict=True
        )
        figures = game_figures([*map(len, games)], outcomes)
        return TrainingData(
            game.encode(states), np.array(values, np.float32), RoundReport(figures, len(games))
        )

    def play(
        self, rng: np.random.Generator, exploration: float, asides: list[tuple[S, float]]
    ) -> tuple[list[list[Ply[S]]], list[str]]:
        """Each game's plies, and the outcomes."""
        game, count = self.game, self.settings.games
        games: list[list[Ply[S]]] = [[] for _ in range(count)]
        going, outcomes = dict.fromkeys(range(count), game.opening), []
        openings = rng.integers(RANDOM_PLIES + 1, size=count).tolist()
        while going:
            choices = [self.children(state) for state in going.values()]
            worths = iter(self.worths([child for each in choices for child in each], asides))
            draws = rng.random((len(going), 2)).tolist()
            for (number, state), children, (chance, pick) in zip(
                [*going.items()], choices, draws, strict=True
            ):
                rated = [next(worths) for _ in children]
                best = max(rated)
                exploring = chance < exploration or len(games[number]) < openings[number]
                chosen = int(pick * len(rated)) if exploring else rated.index(best)
                games[number].append(Ply(state, best, rated[chosen] == best))
                going[number] = children[chosen]
                if outcome := game.outcome(children[chosen]):
                    outcomes.append(outcome)
                    del going[number]
        return games, outcomes

    def children(self, state: S) -> list[S]:
        return [self.game.apply(state, action) for action in self.game.actions(state)]

    def worths(self, states: Sequence[S], asides: list[tuple[S, float]]) -> list[float]:
        """What each is worth to the side that has just moved, from one batch of quiet positions."""
        game, discount = self.game, self.settings.discount
        tree, worths = list(states), list[float]()
        quiet, exchanges = [], []
        for index, state in enumerate(tree):  # it grows on the way
            worths.append(0)
            if game.outcome(state):
                worths[index] = game.reward(state)
            elif game.unsettled(state):
                first = len(tree)
                tree += self.children(state)
                exchanges.append((index, first, len(tree)))
            elif not game.repeated(state):  # to go round again is as good as a draw
                quiet.append(index)
        estimates = self.evaluator.evaluate([tree[index] for index in quiet]).tolist()
        for index, estimate in zip(quiet, estimates, strict=True):
            worths[index] = -discount * estimate
        for index, first, last in reversed(exchanges):
            asides.append((tree[index], value := max(worths[first:last])))
            worths[index] = -discount * value
        return worths[: len(states)]

    def back_up(self, plies: list[Ply[S]]) -> list[tuple[S, float]]:
        """Each position's target, for the side to move, from the last ply to the first."""
        targets: list[tuple[S, float]] = []
        for state, target, greedy in reversed(plies):
            if targets and greedy:
                target += self.settings.trace * (-self.settings.discount * targets[-1][1] - target)
            targets.append((state, target))
        return targets
