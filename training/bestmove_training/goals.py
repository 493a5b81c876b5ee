"""What a run is meant to reach, with the network alone, and how far off it is."""

from typing import NamedTuple

from bestmove.games.interface import SOLVED, A, AnyGame, S
from bestmove.grading.grades import play_out
from bestmove.grading.odds import against_random, alone
from bestmove.network import Valuer


class Standing(NamedTuple):
    reached: bool
    figures: dict[str, float]  # for the learning curve


def describe_goal(game: AnyGame) -> str:
    return "never lose" if game.players else "solve the opening"


def measure(valuer: Valuer[S, A]) -> Standing:
    return _measure_duel(valuer) if valuer.game.players else _measure_puzzle(valuer)


def _measure_duel(valuer: Valuer[S, A]) -> Standing:
    """A random opponent tries every line, so what never loses to it never loses at all."""
    game = valuer.game
    first, second = (
        against_random(game, alone(valuer), side, game.opening) for side in game.players
    )
    losses = (first.losses + second.losses) / 2
    figures = {"wins_first": first.wins, "wins_second": second.wins, "losses": losses}
    return Standing(not losses, figures)


def _measure_puzzle(valuer: Valuer[S, A]) -> Standing:
    """Play on from its own first move, and from each mirror image of that."""
    game = valuer.game
    [first] = alone(valuer)(game.opening)
    own = game.canonical(game.apply(game.opening, first))
    starts = (game.apply(game.opening, action) for action in game.actions(game.opening))
    endings = list(map(play_out(valuer), (each for each in starts if game.canonical(each) == own)))
    pegs = max(game.board(ending).count(1) for ending in endings)
    return Standing(all(game.outcome(each) == SOLVED for each in endings), {"pegs_left": pegs})
