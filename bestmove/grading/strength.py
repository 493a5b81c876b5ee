"""How well a network plays whole games, which an exam of single moves does not show."""

from statistics import fmean

from bestmove.games.interface import A, AnyGame, S
from bestmove.grading.odds import against_random, alone
from bestmove.matches.baselines import Material
from bestmove.matches.play import play_game, to_depth
from bestmove.network.runtime import Evaluator

GAMES = 100
DEPTH, OPPONENTS_DEPTH = 1, 2  # plies: little, so that the network decides
# A fall beyond these is not noise. Two matches differ by chance with a standard deviation of 0.05.
EXACT_TOLERANCE, MATCH_TOLERANCE = 0.01, 0.15


def tolerance(game: AnyGame) -> float:
    return EXACT_TOLERANCE if game.small else MATCH_TOLERANCE


def strength(network: Evaluator[S, A]) -> float:
    """In a small game, the exact share of wins against a random player, over both sides.

    In any other, the score in a seeded match against a deeper search that only counts material.
    """
    game = network.game
    if game.small:
        odds = (against_random(game, alone(network), side, game.opening) for side in game.players)
        return fmean(each.wins for each in odds)
    players = to_depth(network, DEPTH), to_depth(Material(game), OPPONENTS_DEPTH)
    return fmean(play_game(game, players, 0, number).score for number in range(GAMES))
