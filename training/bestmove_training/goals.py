"""Each kind of game's training goal, and how near the network comes to it with no search."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.games.game import AnyGame
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.games.interface.settings import GameKind
from bestmove.games.sampling import measure_shape
from bestmove.grading.grades import play_out
from bestmove.grading.odds import against_random, alone
from bestmove.grading.solver import Solution
from bestmove.matches.play import at_random, play_game, searching
from bestmove.network.runtime import Evaluator

GAMES = 30  # played against a random player, in a game too large for exact odds
CHECK_MICROSECONDS = 25_000  # of search, by the game's `pace`: a slow game has fewer games


class GoalCheck(NamedTuple):
    reached: bool
    figures: dict[str, float]  # for the learning curve


def _measure_sample(evaluator: Evaluator[S, A]) -> GoalCheck:
    players = searching(evaluator, budget=0), at_random(evaluator.game)
    played = [play_game(evaluator.game, players, 0, n) for n in range(_games(evaluator.game))]
    first, second = (fmean(each.score == 1 for each in played[side::2]) for side in (0, 1))
    losses = fmean(each.score == 0 for each in played)
    figures = {"wins_first": first, "wins_second": second, "losses": losses}
    return GoalCheck((first + second) / 2 >= 0.9, figures)


@cache
def _games(game: AnyGame) -> int:
    if game.built_in:
        return GAMES
    plies, branching = measure_shape(game)
    return max(2, min(GAMES, 2 * round(CHECK_MICROSECONDS / (plies * branching * game.pace))))


def _measure_whole(evaluator: Evaluator[S, A]) -> GoalCheck:
    """Measure the exact odds against a random player, in a small game.

    A random opponent tries every line, so a network that never loses to it never loses at all.
    """
    game, choices = evaluator.game, alone(_RatedAtOnce(evaluator))
    first, second = (against_random(game, choices, side, game.opening) for side in game.players)
    losses = (first.losses + second.losses) / 2
    figures = {"wins_first": first.wins, "wins_second": second.wins, "losses": losses}
    lead = _opening_value(game)
    # A side that loses under perfect play is excused.
    lost = (lead >= 0 and first.losses > 0) or (lead <= 0 and second.losses > 0)
    return GoalCheck(not lost, figures)


class _RatedAtOnce(Generic[S, A]):
    """An evaluator that rates a small game's every position in one batch, which is quicker."""

    dense = None

    def __init__(self, evaluator: Evaluator[S, A]) -> None:
        self.game, states = evaluator.game, list(_solution(evaluator.game))
        self._outputs = dict(zip(states, evaluator.evaluate(states).tolist(), strict=True))

    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        return np.array([self._outputs[state] for state in states])


@cache
def _solution(game: AnyGame) -> dict[Any, float]:
    return Solution(game).values


def _opening_value(game: AnyGame) -> float:
    """The minimax value of the opening, for the first of `players`."""
    value = _solution(game)[game.opening]
    return value if game.player(game.opening) == game.players[0] else -value


def _measure_puzzle(evaluator: Evaluator[S, A]) -> GoalCheck:
    """Play the puzzle out from the network's first move, and from each mirror image of it."""
    game = evaluator.game
    [first] = alone(evaluator)(game.opening)
    own = game.canonical(game.apply(game.opening, first))
    starts = (game.apply(game.opening, action) for action in game.actions(game.opening))
    endings = list(
        map(play_out(evaluator), (each for each in starts if game.canonical(each) == own))
    )
    pegs = max(game.board(ending).count(1) for ending in endings)
    return GoalCheck(all(game.outcome(each) == SOLVED for each in endings), {"pegs_left": pegs})


def _describe_whole(game: AnyGame) -> str:
    return "never lose from the winning side" if _opening_value(game) else "never lose"


class Goal(NamedTuple):
    describe: Callable[[AnyGame], str]
    measure: Callable[[Evaluator[Any, Any]], GoalCheck]


GOALS = {
    GameKind.PUZZLE: Goal(lambda game: "solve the opening", _measure_puzzle),
    GameKind.SMALL: Goal(_describe_whole, _measure_whole),
    GameKind.LARGE: Goal(
        lambda game: "win nine games in ten against a random player", _measure_sample
    ),
}


def describe_goal(game: AnyGame) -> str:
    return GOALS[game.kind].describe(game)


def measure(evaluator: Evaluator[S, A]) -> GoalCheck:
    return GOALS[evaluator.game.kind].measure(evaluator)
