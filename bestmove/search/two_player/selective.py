"""Alpha-beta search for a `wide` game, which has too many moves to give each the same care.

It goes one ply deeper each round. The moves that did best so far come first, and later ones are
searched less deeply unless they surprise. None is skipped, so what it proves is true. Past the
horizon the mover may stand on the network's word or capture, and must answer a check.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic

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

FULL_ROUNDS = 3  # in these no first move is cut short, so that any win in two is found
STEP = 1e-4  # between the values of moves that are only known not to be best
REVISIT = 2  # what it costs, in positions, to go through moves that are rated already
# How many plies less a move gets, by its place in the order.
REDUCTIONS = [0] * 2 + [1] * 6 + [2] * 250


@dataclass(slots=True)
class Move(Generic[S, A]):
    action: A
    after: S
    over: bool
    value: float = 0  # for the mover: the reward if the game is over, else the network's estimate
    promise: float = 0  # its latest score, which orders it among its siblings
    replies: "list[Move[S, A]] | None" = None
    captures: "list[Move[S, A]] | None" = None  # those of the replies


class Selective(Generic[S, A]):
    def __init__(self, network: Evaluator[S, A], budget: NodeBudget) -> None:
        self.network, self.game, self.budget = network, network.game, budget
        self.estimates: dict[Hashable, float] = {}  # by position, for the side that has just moved
        # Results, each with the depth and the window that it was searched in. They are kept by
        # position and ply, since a longer way to a position is nearer to a draw by the clock.
        self.table: dict[tuple[Hashable, int], tuple[Result[A], int, float, float]] = {}

    def rank(self, state: S) -> list[Choice[A]]:
        moves = self.expand(state, self.game.actions(state))
        results = {
            move.action: self.play(move, 1, 0, 0, 0) if move.over else self.stand_pat(move)
            for move in moves
        }
        for depth in range(MAX_PLIES if self.budget.limit else 0):
            moves = [move for move in moves if not results[move.action].proven]
            moves.sort(key=lambda move: -results[move.action].score)
            won = max(result.score for result in results.values()) >= WIN - depth
            if not moves or won or not self.deepen(moves, depth, results):
                break
        return as_ranking(results.values())

    def deepen(self, moves: list[Move[S, A]], depth: int, results: dict[A, Result[A]]) -> bool:
        """Bring `results` up to date with one more round. False if that was the last.

        After the first round, a move is searched only until it is known to be worse than the best.
        It then keeps the lower of that bound and its earlier value. That, and a move which the
        round did not get to, is placed below the best and in its earlier order.
        """
        below, spent = -math.inf, False  # just under the best score of the round
        for place, move in enumerate(moves):
            earlier, alpha = results[move.action], below if depth else -math.inf
            cut = min(REDUCTIONS[place], 1) if depth >= FULL_ROUNDS else 0
            try:
                found = earlier if spent else self.attempt(move, 1, depth, cut, alpha, math.inf)
            except BudgetSpent:
                found, spent = earlier, True
            if not spent and (found.score > alpha or found.proven == "loss"):
                results[move.action] = found
                if not found.proven:
                    below = max(below, math.nextafter(found.score, -math.inf))
            elif below > -math.inf:
                score = min(found.score, earlier.score, below - STEP * place)
                results[move.action] = Result(score, found.line, sure=False)
        return not spent

    def attempt(
        self, move: Move[S, A], ply: int, depth: int, cut: int, alpha: float, beta: float
    ) -> Result[A]:
        """Search a move `cut` plies short, and again in full if it then looks best."""
        if cut and depth > 0:
            result = self.play(move, ply, depth - cut, alpha, math.nextafter(alpha, math.inf))
            if result.score <= alpha:
                return result
        return self.play(move, ply, depth, alpha, beta)

    def stand_pat(self, move: Move[S, A]) -> Result[A]:
        return Result(move.value, (move.action,), False)

    def play(self, move: Move[S, A], ply: int, depth: int, alpha: float, beta: float) -> Result[A]:
        """What a move is worth to the mover, with `depth` more plies before the horizon."""
        if move.over:
            return Result(move.value * (WIN - ply), (move.action,), True)
        if self.game.repeated(move.after):  # what could be done once can be done again
            return Result(0, (move.action,), False)
        if depth > 0 or (ply < MAX_PLIES and self.game.unsettled(move.after)):
            reply = self.negamax(move, ply + 1, depth, -beta, -alpha)
        elif move.value <= alpha:  # too little, even if nothing is captured in return
            return self.stand_pat(move)
        else:
            reply = self.quiescence(move, ply + 1, -beta, -alpha)
        return Result(-reply.score, (move.action, *reply.line), reply.sure)

    def negamax(
        self, last: Move[S, A], ply: int, depth: int, alpha: float, beta: float
    ) -> Result[A]:
        """The best reply's result: exact between `alpha` and `beta`, and a bound outside them."""
        key, depth = (self.game.position(last.after), ply), max(depth, 0)
        if (known := self.table.get(key)) and known[1] >= depth:
            result, _, low, high = known
            at_least, at_most = result.score > low, result.score < high
            if (at_least or result.score <= alpha) and (at_most or result.score >= beta):
                return result

        if last.replies is None:
            last.replies = self.expand(last.after, self.game.actions(last.after))
        else:
            self.revisit(last.replies)
        best: Result[A] = Result(-math.inf, (), True)
        sure, floor = True, alpha
        for move, cut in zip(last.replies, REDUCTIONS, strict=False):
            result = self.attempt(move, ply, depth - 1, cut, floor, beta)
            move.promise = result.score + (result.score > floor)
            sure &= result.sure
            if result.score > best.score:
                best, floor = result, max(floor, result.score)
                if floor >= beta:
                    break
        else:
            best = Result(best.score, best.line, sure)
        if not best.proven:  # a proof may rest on the draw rules, and so on the way here
            self.table[key] = best, depth, alpha, beta
        return best

    def quiescence(self, last: Move[S, A], ply: int, alpha: float, beta: float) -> Result[A]:
        """The better of standing and the best capture."""
        if last.captures is None:
            last.captures = self.expand(last.after, self.game.captures(last.after))
        else:
            self.revisit(last.captures)
        best: Result[A] = Result(-last.value, (), False)
        for move in last.captures:
            result = self.play(move, ply, 0, max(alpha, best.score), beta)
            move.promise = result.score
            if result.score > best.score:
                best = Result(result.score, result.line, False)
                if best.score >= beta:
                    break
        return best

    def revisit(self, moves: list[Move[S, A]]) -> None:
        if not self.budget.spend(REVISIT):
            raise BudgetSpent
        moves.sort(key=attrgetter("promise"), reverse=True)

    def expand(self, state: S, actions: list[A]) -> list[Move[S, A]]:
        """These moves, rated in one batch, with the most promising first."""
        if not self.budget.spend(len(actions) or 1):
            raise BudgetSpent
        game, estimates = self.game, self.estimates
        after = [game.apply(state, action) for action in actions]
        positions = [None if game.outcome(child) else game.position(child) for child in after]
        unrated = {
            position: child
            for position, child in zip(positions, after, strict=True)
            if position is not None and position not in estimates
        }
        if unrated:
            estimates.update(zip(unrated, estimate(self.network, [*unrated.values()]), strict=True))
        moves = [
            Move(action, child, True, reward := game.reward(child), WIN * reward)
            if position is None
            else Move(action, child, False, value := estimates[position], value)
            for action, child, position in zip(actions, after, positions, strict=True)
        ]
        moves.sort(key=attrgetter("promise"), reverse=True)
        return moves
