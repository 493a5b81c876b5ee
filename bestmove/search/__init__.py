"""Finds the best move with a network, and as much search as the budget allows."""

import math

from bestmove.errors import InvalidRequest, LimitExceeded, quote
from bestmove.games.interface import A, AnyGame, Puzzle, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Answer
from bestmove.search.budget import NodeBudget
from bestmove.search.levels import choose, settle_level
from bestmove.search.puzzle.beam import BeamSearch
from bestmove.search.puzzle.greedy import rank_greedily
from bestmove.search.two_player.alphabeta import AlphaBeta
from bestmove.search.two_player.selective import Selective

REVISION = 2
"""Goes up when a change to rules or search alters an answer. Cache keys and grades hold it."""


def settle_budget(game: AnyGame, budget: int | None) -> int:
    """The budget that was asked for, if the game allows it, or else the game's default."""
    if budget is None:
        return game.budget.default
    if not 0 <= budget <= game.budget.max:
        error = InvalidRequest if budget < 0 else LimitExceeded
        raise error(f"A {game.id} budget runs from 0 to {game.budget.max}, not {quote(budget)}.")
    return budget


def best_move(
    network: Evaluator[S, A],
    state: S,
    *,
    budget: int | None = None,
    level: str | None = None,
    seed: int | None = None,
    deadline: float = math.inf,
) -> Answer[A]:
    """Rank the legal actions in `state`, and choose one.

    `budget` is how many positions may be visited; with 0 the network alone decides. It counts
    positions and not seconds so that the same question gets the same answer. `seed` picks among
    equally good moves, and decides when a `level` below `best` slips. `deadline`, on the clock of
    `time.monotonic`, is a backstop: an answer that it cuts short is `truncated`.
    """
    game, level = network.game, settle_level(level)
    spending = NodeBudget(settle_budget(game, budget), deadline)
    if game.outcome(state):
        return Answer(ranking=(), chosen=None, nodes=0, truncated=False)
    if not isinstance(game, Puzzle):
        ranking = (Selective if game.wide else AlphaBeta)(network, spending).rank(state)
    elif spending.limit:
        ranking = BeamSearch(game, network, spending).rank(state)
    else:
        ranking = rank_greedily(game, network, spending, state)
    chosen = choose(game, state, ranking, level, seed)
    return Answer(tuple(ranking), chosen, spending.nodes, spending.truncated)
