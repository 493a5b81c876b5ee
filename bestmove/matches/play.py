"""Games between two players, over paired openings, and what their results say."""

import math
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev
from typing import Generic, NamedTuple, TypeAlias

from bestmove.games.interface import DRAW, LONGEST_GAME, A, Game, S
from bestmove.network.runtime import Evaluator
from bestmove.search import best_move
from bestmove.search.two_player.quick import QuickSearch

Player: TypeAlias = Callable[[S, Sequence[A], int], A]
"""Picks an action, given an open position, the actions that led there, and a seed."""


class GameRecord(NamedTuple, Generic[A]):
    actions: list[A]
    score: float  # for the first of the two players, whichever side it had: 1, 0.5 or 0


class Rating(NamedTuple):
    """The first player's lead in Elo, and its 95% interval. An end without bound is infinite."""

    elo: float
    low: float
    high: float


def searching(evaluator: Evaluator[S, A], budget: int | None = None) -> Player[S, A]:
    def choose(state: S, history: Sequence[A], seed: int) -> A:
        [only, *others] = evaluator.game.actions(state)
        return best_move(evaluator, state, budget=budget, seed=seed).line[0] if others else only

    return choose


def to_depth(evaluator: Evaluator[S, A], depth: int) -> Player[S, A]:
    search = QuickSearch(evaluator)
    return lambda state, history, seed: search(state, depth).action


def at_random(game: Game[S, A]) -> Player[S, A]:
    def choose(state: S, history: Sequence[A], seed: int) -> A:
        return Random(f"{seed}:{game.key(state)}").choice(game.actions(state))

    return choose


def play_game(
    game: Game[S, A], players: Sequence[Player[S, A]], seed: int, number: int
) -> GameRecord[A]:
    """One game of a match. Games 0 and 1 share a random opening and swap sides, and so on."""
    pair, swapped = divmod(number, 2)
    rng = Random(f"{seed}:{pair}").getrandbits(62)
    ours, opener = game.players[swapped], at_random(game)
    state, actions = game.opening, list[A]()
    while not (outcome := game.outcome(state) or (len(actions) == LONGEST_GAME) * DRAW):
        player = (
            opener if len(actions) < _opening_plies(game) else players[game.player(state) != ours]
        )
        actions.append(player(state, actions, rng))
        state = game.apply(state, actions[-1])
    return GameRecord(actions, {ours: 1, DRAW: 0.5}.get(outcome, 0))


def _opening_plies(game: Game[S, A]) -> int:
    """Enough for the pairs of a match to differ, where players that do not vary would repeat."""
    return max(1 if game.built_in or game.small else 4, game.length // 10)


def rate(scores: Sequence[float]) -> Rating:
    """A pair is one sample, since its two games share their opening's luck.

    The interval is Wilson's, with the variance that was seen. So it has a width even after a sweep.
    """
    pairs = [fmean(scores[at : at + 2]) for at in range(0, len(scores), 2)]
    mean, z = fmean(pairs), 1.96
    spread = z * z / len(pairs)
    seen = stdev(pairs) ** 2 if len(pairs) > 1 else mean * (1 - mean)
    middle = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(spread * seen + spread**2 / 4) / (1 + spread)
    return Rating(*map(_elo, (mean, middle - half, middle + half)))


def _elo(score: float) -> float:
    if not 1e-9 < score < 1 - 1e-9:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
