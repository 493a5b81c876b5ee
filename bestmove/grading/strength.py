"""How well a network plays whole games of a small game, which its exam does not show."""

from statistics import fmean

from bestmove.games.interface.rules import A, S
from bestmove.grading.odds import against_random, alone
from bestmove.network.runtime import Evaluator

TOLERANCE = 0.01  # a smaller difference counts as none


def strength(network: Evaluator[S, A]) -> float:
    """The exact share of wins against a random player, over both sides."""
    game = network.game
    odds = (against_random(game, alone(network), side, game.opening) for side in game.players)
    return fmean(each.wins for each in odds)
