"""A search to a fixed depth, for the many quick games of training."""

import math
from typing import Generic, NamedTuple

from bestmove.games.interface.rules import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search import NO_LIMIT
from bestmove.search.budget import NodeBudget
from bestmove.search.two_player.alphabeta import AlphaBeta, SearchMemory
from bestmove.search.two_player.root import ONE, PROVEN, WIN

TABLE_ENTRIES, ONE_PLY_ENTRIES = 2**15, 2**11


class QuickMove(NamedTuple, Generic[A]):
    action: A
    value: float  # for the mover, from -1 to 1
    plies: int  # the distance to the position that gave the value
    captures: bool


class QuickSearch(Generic[S, A]):
    """A fixed-depth search. Make one for each game and thread.

    It keeps its transposition table, so its moves depend on the earlier ones.
    """

    def __init__(self, network: Evaluator[S, A], deepest: int) -> None:
        budget = NodeBudget(NO_LIMIT, math.inf, math.inf, None)
        memory = SearchMemory(TABLE_ENTRIES if deepest > 1 else ONE_PLY_ENTRIES)
        self._search = AlphaBeta(network, network.game.opening, budget, memory)

    def __call__(self, state: S, depth: int) -> QuickMove[A]:
        action, score, captures = self._search.play(state, depth)
        plies = WIN - abs(score) if abs(score) >= PROVEN else depth
        return QuickMove(action, max(-1, min(score / ONE, 1)), plies, captures)
