"""A player's exact results against one who moves at random, worked out over a small game's tree."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from bestmove.games.game import Game
from bestmove.games.interface.rules import DRAW, A, S
from bestmove.network.runtime import Evaluator
from bestmove.search import best_move


class Odds(NamedTuple):
    wins: float
    draws: float
    losses: float


def against_random(
    game: Game[S, A], choices: Callable[[S], Sequence[A]], side: str, start: S
) -> Odds:
    """The odds for `side`, which picks evenly among its `choices` in each position."""

    @cache
    def odds(state: S) -> Odds:
        if outcome := game.outcome(state):
            return Odds(outcome == side, outcome == DRAW, outcome not in (side, DRAW))
        actions = choices(state) if game.player(state) == side else game.actions(state)
        after = [odds(game.apply(state, each)) for each in actions]
        return Odds(*map(fmean, zip(*after, strict=True)))

    return odds(start)


def alone(network: Evaluator[S, A]) -> Callable[[S], Sequence[A]]:
    """The `choices` function of a network that plays with no search."""
    return lambda state: best_move(network, state, budget=0).line[:1]
