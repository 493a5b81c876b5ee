"""Alpha-beta search for two players, one ply deeper each round until all is proven or spent."""

import math
from itertools import count
from typing import Generic, NamedTuple

import numpy as np

from bestmove.games.interface import A, S
from bestmove.network import Valuer
from bestmove.search.allowance import Allowance
from bestmove.search.answer import Choice, Proof

# Scores, for the side to move. The network's lie within ±1; a finished game's lie far outside.
NOT_FINITE = -1.5
WIN = 1_000_000  # less the plies that it takes, so that wins are hurried and losses put off


class Result(NamedTuple, Generic[A]):
    score: float
    line: tuple[A, ...]
    sure: bool  # the score owes nothing to the network

    @property
    def proven(self) -> Proof | None:
        if abs(self.score) > WIN / 2:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.sure else None


class Move(NamedTuple, Generic[S, A]):
    action: A
    after: S
    over: bool
    value: float  # for the mover: the reward if the game is over, else the network's estimate


class Spent(Exception):
    """The allowance ran out in the middle of a round."""


class AlphaBeta(Generic[S, A]):
    def __init__(self, network: Valuer[S, A], allowance: Allowance) -> None:
        self.network, self.game, self.allowance = network, network.game, allowance
        self.moves: dict[S, list[Move[S, A]]] = {}
        # This round's results by state and ply, each with the window that it was searched in.
        self.table: dict[tuple[S, int], tuple[Result[A], float, float]] = {}
        self.horizon = 0  # plies

    def rank(self, state: S) -> list[Choice[A]]:
        moves = self.expand(state)
        self.allowance.spend(len(moves))
        results: dict[A, Result[A]] = {}
        undecided = moves
        for self.horizon in count(1):
            self.table.clear()
            deeper: dict[A, Result[A]] = {}
            try:
                for move in undecided:
                    # A full window for each, so that the ranking holds values and not bounds.
                    deeper[move.action] = self.play(move, 1, -math.inf, math.inf)
            except Spent:
                # Estimates from different depths do not compare, but a proof stands.
                results |= {action: found for action, found in deeper.items() if found.proven}
                break
            results |= deeper
            undecided = [move for move in undecided if not results[move.action].proven]
            if not undecided:
                break

        ranked = sorted(results.values(), key=lambda result: (-result.score, result.line[0]))
        # Adding 0.0 turns the -0.0 of a negated draw into 0.0.
        return [
            Choice(each.line, min(max(each.score, -1), 1) + 0.0, each.proven) for each in ranked
        ]

    def play(self, move: Move[S, A], ply: int, alpha: float, beta: float) -> Result[A]:
        """What making this move is worth to the mover."""
        if move.over:
            return Result(move.value * (WIN - ply), (move.action,), sure=True)
        if ply == self.horizon:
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
        cost = 1 if state in self.moves else len(self.game.actions(state))
        if not self.allowance.spend(cost):
            raise Spent
        best: Result[A] = Result(-math.inf, (), sure=True)
        sure = True
        for move in self.expand(state):
            result = self.play(move, ply, max(alpha, best.score), beta)
            sure &= result.sure
            if result.score > best.score:
                best = result
            if best.score >= beta:
                break
        else:
            best = best._replace(sure=sure)
        self.table[state, ply] = best, alpha, beta
        return best

    def expand(self, state: S) -> list[Move[S, A]]:
        """A position's moves, rated in one batch, with the most promising first."""
        if state not in self.moves:
            game = self.game
            after = {action: game.apply(state, action) for action in game.actions(state)}
            going = {action: child for action, child in after.items() if not game.outcome(child)}
            outputs = self.network.evaluate(list(going.values()))
            values = np.where(np.isfinite(outputs), -outputs.clip(-1, 1), NOT_FINITE).tolist()
            estimates = dict(zip(going, values, strict=True))
            moves = [
                Move(action, child, False, estimates[action])
                if action in going
                else Move(action, child, True, game.reward(child))
                for action, child in after.items()
            ]
            self.moves[state] = sorted(moves, key=lambda move: (-move.value, not move.over))
        return self.moves[state]
