"""A puzzle with no budget: the network rates each next position, mirror images and all."""

from operator import itemgetter

from bestmove.games.interface import SOLVED, A, Puzzle, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle.values import LOST, OPEN, WON, Value, choices, estimate


def rank_greedily(
    game: Puzzle[S, A], network: Evaluator[S, A], budget: NodeBudget, state: S
) -> list[Choice[A]]:
    after = {action: game.apply(state, action) for action in game.actions(state)}
    budget.spend(len(after))
    outcomes = list(map(game.outcome, after.values()))
    going = [each for each, outcome in zip(after.values(), outcomes, strict=True) if not outcome]
    estimates = iter(estimate(network, going))
    lines: list[tuple[Value, tuple[A, ...]]] = []
    for (action, each), outcome in zip(after.items(), outcomes, strict=True):
        if not outcome:
            lines.append(((OPEN, next(estimates)), (action,)))
        else:
            lines.append(((WON, 0) if outcome == SOLVED else (LOST, game.merit(each)), (action,)))
    return choices(sorted(lines, key=itemgetter(0), reverse=True))
