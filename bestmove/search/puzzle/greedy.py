"""A puzzle with no budget: the network rates each next position, mirror images and all."""

from operator import itemgetter

from bestmove.games.interface import SOLVED, A, Puzzle, S
from bestmove.network.runtime import Valuer
from bestmove.search.answer import Choice
from bestmove.search.budget import Allowance
from bestmove.search.puzzle.values import LOST, OPEN, WON, Standing, choices, estimate


def rank_alone(
    game: Puzzle[S, A], network: Valuer[S, A], allowance: Allowance, state: S
) -> list[Choice[A]]:
    after = {action: game.apply(state, action) for action in game.actions(state)}
    allowance.spend(len(after))
    outcomes = list(map(game.outcome, after.values()))
    going = [each for each, outcome in zip(after.values(), outcomes, strict=True) if not outcome]
    estimates = iter(estimate(network, going))
    lines: list[tuple[Standing, tuple[A, ...]]] = []
    for (action, each), outcome in zip(after.items(), outcomes, strict=True):
        if not outcome:
            lines.append(((OPEN, next(estimates)), (action,)))
        else:
            lines.append(((WON, 0) if outcome == SOLVED else (LOST, game.merit(each)), (action,)))
    return choices(sorted(lines, key=itemgetter(0), reverse=True))
