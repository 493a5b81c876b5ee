"""TD(λ) self-play, for games that are too long to learn one step at a time.

Each move comes from a shallow search with the network as it was when the round began. A position's
target blends that search's value with the next position's target, unless the move that was played
was a random one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import prod
from typing import Any, Generic, NamedTuple

import numpy as np

from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import DRAW, LONGEST_GAME, A, S
from bestmove.games.sampling import measure_shape
from bestmove.network.runtime import Evaluator
from bestmove.search.two_player.quick import QuickSearch
from bestmove_training.hyperparameters import (
    DEPTH,
    TRACE,
    Exploring,
    Field,
    NetworkSettings,
    tunable,
)
from bestmove_training.learners import DataSource, Student, TrainingData
from bestmove_training.two_player.games import PASSES, GamePool, LabelledGame, own_cores

RANDOM_PLIES = 8  # the most random plies that open a game
ENDGAMES = 0.35  # the share of games that start from a random endgame
ASIDES = 0.3  # the chance of also labelling an unplayed move, since searches meet such positions
# Microseconds for a ply apart from its search, to learn an example, and for each weight in that.
PLY_COST, EXAMPLE_COST, WEIGHT_COST = 45, 3, 0.0001


@dataclass(frozen=True, kw_only=True)
class TraceSelfPlay(NetworkSettings, Exploring):
    games: int = 64
    exploration: float = 0.1
    final_exploration: float = 0.03
    discount: float = 0.995
    trace: float = tunable(TRACE, 0.8)
    depth: int = tunable(DEPTH, 2)
    replay: int = tunable(
        Field(
            "integer",
            "How many of the latest positions to learn from; 0 is a round's.",
            served=10**6,
        ),
        0,
    )
    passes: int = tunable(Field("integer", "How often a position is learned.", 1, 100), PASSES)

    sharpening: float = tunable(
        Field(
            "number", "Multiplies the model's logits, to undo the discount.", most=10, positive=True
        ),
        1.0,
    )

    @property
    def logit_scale(self) -> float:
        return self.sharpening

    def data_source(self, network: Student) -> DataSource:
        return TracePlayer(network, self)


class Ply(NamedTuple, Generic[S]):
    state: S
    value: float  # the search's value, for the side to move
    greedy: bool = False  # whether the search's move was played
    quiet: bool = True  # False if the best move is a capture; such positions are not learned
    again: bool = False  # whether the same side makes the next move


class TracePlayer(Generic[S, A]):
    def __init__(self, network: Student, settings: TraceSelfPlay) -> None:
        self.network, self.settings = network, settings
        self.game: Game[S, A] = network.game
        self.pool = GamePool(self.game, own_cores())

    def __call__(self, rng: np.random.Generator, progress: float) -> TrainingData:
        play = partial(self.play, self.network.snapshot(), self.settings.exploring(progress))
        plies_each = 0 if self.game.built_in else measure_shape(self.game).plies
        data = self.pool.play(play, self.settings.games, rng, plies_each)
        return data._replace(replay=self.settings.replay, passes=self.settings.passes)

    def play(
        self, evaluator: Evaluator[S, A], exploration: float, rng: np.random.Generator
    ) -> LabelledGame[S]:
        game, settings = self.game, self.settings
        search = QuickSearch(evaluator, settings.depth)

        def rate(state: S, depth: int) -> tuple[A, Ply[S]]:
            found = search(state, depth)
            quiet = not found.captures or game.unsettled(state)
            return found.action, Ply(
                state, found.value * settings.discount**found.plies, quiet=quiet
            )

        state = game.random_endgame(rng) if rng.random() < ENDGAMES else game.opening
        state = game.opening if game.outcome(state) else state
        opening = rng.integers(RANDOM_PLIES + 1) if state == game.opening else 0
        plies, asides = list[Ply[S]](), list[Ply[S]]()
        while not (outcome := game.outcome(state)) and len(plies) < LONGEST_GAME:
            best, ply = rate(state, settings.depth)
            action, (chance, pick) = best, rng.random(2).tolist()
            exploring = len(plies) < opening or chance < exploration
            if exploring or chance > 1 - ASIDES:
                other = (actions := game.actions(state))[int(pick * len(actions))]
                if exploring:
                    action = other
                elif other != best and not game.outcome(aside := game.apply(state, other)):
                    asides.append(rate(aside, max(1, settings.depth - 1))[1])
            after = game.apply(state, action)
            plies.append(ply._replace(greedy=action == best, again=game.keeps_turn(state, after)))
            state = after
        taught = back_up(plies, settings.trace, settings.discount) + asides
        return LabelledGame(
            [(p.state, p.value) for p in taught if p.quiet], len(plies), outcome or DRAW
        )


def back_up(plies: list[Ply[S]], trace: float, discount: float) -> list[Ply[S]]:
    """The plies in reverse order, each with its TD(λ) target as its value."""
    later: list[Ply[S]] = []
    for ply in reversed(plies):
        factor = discount if ply.again else -discount
        change = factor * later[-1].value - ply.value if later and ply.greedy else 0
        later.append(ply._replace(value=ply.value + trace * change))
    return later


def games_within(game: AnyGame, seconds: float, settings: Mapping[str, Any]) -> int:
    """How many games at depth 1 two cores play and learn in this time, by estimate alone."""
    plies, branching = measure_shape(game)
    playing = (PLY_COST + (1 + ASIDES) * branching * game.pace) / 2
    weights = sum(map(prod, pairwise([game.features, *settings["hidden"]])))
    learning = settings["passes"] * (EXAMPLE_COST + WEIGHT_COST * weights)
    return max(2, round(1e6 * seconds / (plies * (playing + (1 + ASIDES) * learning))))
