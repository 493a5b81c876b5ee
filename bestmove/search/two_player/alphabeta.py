"""Alpha-beta search for two players, one ply deeper each round until all is proven or spent.

At the horizon a line goes on for as long as the position is `unsettled`.
"""

import math
from collections.abc import Hashable
from typing import Generic, NamedTuple

from bestmove.games.interface import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.two_player.scores import (
    MAX_PLIES,
    WIN,
    BudgetSpent,
    Result,
    as_ranking,
    estimate,
)


class Move(NamedTuple, Generic[S, A]):
    action: A
    after: S
    over: bool
    value: float  # for the mover: the reward if the game is over, else the network's estimate
    repeats: bool  # it leads to a position that the game has been in


class AlphaBeta(Generic[S, A]):
    def __init__(self, network: Evaluator[S, A], budget: NodeBudget) -> None:
        self.network, self.game, self.budget = network, network.game, budget
        self.moves: dict[S, list[Move[S, A]]] = {}
        self.estimates: dict[Hashable, float] = {}  # by position, for the side that has just moved
        # This round's results by state and ply, each with the window that it was searched in.
        self.table: dict[tuple[S, int], tuple[Result[A], float, float]] = {}
        self.horizon = 0  # plies; 0 is the network alone, which does not even finish an exchange

    def rank(self, state: S) -> list[Choice[A]]:
        moves = self.expand(state, self.game.actions(state))
        self.budget.spend(len(moves))
        results: dict[A, Result[A]] = {}
        undecided = moves
        horizons = range(MAX_PLIES if self.budget.limit else 1)
        for self.horizon in horizons:
            self.table.clear()
            deeper: dict[A, Result[A]] = {}
            try:
                for move in undecided:
                    # A full window for each, so that the ranking holds values and not bounds.
                    deeper[move.action] = self.play(move, 1, -math.inf, math.inf)
            except BudgetSpent:
                # Estimates from different depths do not compare, but a proof stands.
                results |= {action: found for action, found in deeper.items() if found.proven}
                break
            results |= deeper
            undecided = [move for move in undecided if not results[move.action].proven]
            if not undecided:
                break
        return as_ranking(results.values())

    def play(self, move: Move[S, A], ply: int, alpha: float, beta: float) -> Result[A]:
        """What making this move is worth to the mover."""
        if move.over:
            return Result(move.value * (WIN - ply), (move.action,), sure=True)
        if self.horizon and move.repeats:  # what could be done once can be done again
            return Result(0, (move.action,), sure=False)
        if ply >= self.horizon and not (self.horizon and self.game.unsettled(move.after)):
            return Result(move.value, (move.action,), sure=False)
        reply = self.negamax(move.after, ply + 1, -beta, -alpha)
        return Result(-reply.score, (move.action, *reply.line), reply.sure)

    def negamax(self, state: S, ply: int, alpha: float, beta: float) -> Result[A]:
        """The best move's result: exact between `alpha` and `beta`, and a bound outside them."""
        if known := self.table.get((state, ply)):
            result, low, high = known
            at_least, at_most = result.score > low, result.score < high
            if (at_least or result.score <= alpha) and (at_most or result.score >= beta):
                return result

        # A position met again costs one, which bounds the work in games that go round in circles.
        moves = self.moves.get(state)
        actions = [] if moves else self.game.actions(state)
        if not self.budget.spend(len(actions) or 1):
            raise BudgetSpent
        moves = moves or self.expand(state, actions)
        best: Result[A] = Result(-math.inf, (), sure=True)
        sure, leader = True, 0
        for index, move in enumerate(moves):
            result = self.play(move, ply, max(alpha, best.score), beta)
            sure &= result.sure
            if result.score > best.score:
                best, leader = result, index
            if best.score >= beta:
                break
        else:
            best = best._replace(sure=sure)
        # The next round tries it first. A small game is searched to its end whatever the order.
        if leader and best.score > alpha and not self.game.small:
            self.moves[state] = [moves[leader], *moves[:leader], *moves[leader + 1 :]]
        self.table[state, ply] = best, alpha, beta
        return best

    def expand(self, state: S, actions: list[A]) -> list[Move[S, A]]:
        """A position's moves, rated in one batch, with the most promising first."""
        game, estimates = self.game, self.estimates
        after = [game.apply(state, action) for action in actions]
        going = {child: game.position(child) for child in after if not game.outcome(child)}
        if unrated := [child for child, position in going.items() if position not in estimates]:
            for child, value in zip(unrated, estimate(self.network, unrated), strict=True):
                estimates[going[child]] = value
        moves = [
            Move(action, child, False, estimates[going[child]], game.repeated(child))
            if child in going
            else Move(action, child, True, game.reward(child), False)
            for action, child in zip(actions, after, strict=True)
        ]
        self.moves[state] = sorted(moves, key=lambda move: (-move.value, not move.over))
        return self.moves[state]
