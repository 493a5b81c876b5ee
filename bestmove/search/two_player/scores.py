"""What the two searches for two players share: how they score a line, and how they stop."""

import math
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple

from bestmove.games.interface import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice, Proof

# Scores, for the side to move. The network's lie within ±1; a finished game's lie far outside.
NOT_FINITE = -1.5
WIN = 1_000_000  # less the plies that it takes, so that wins are hurried and losses put off
MAX_PLIES = 100  # for the horizon, where every line is forced or goes round in circles


class Result(NamedTuple, Generic[A]):
    score: float
    line: tuple[A, ...]
    sure: bool  # the score owes nothing to the network

    @property
    def proven(self) -> Proof | None:
        if abs(self.score) > WIN / 2:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.sure else None


class BudgetSpent(Exception):
    """The budget ran out in the middle of a round."""


def estimate(network: Evaluator[S, A], states: Sequence[S]) -> list[float]:
    """What each is worth to the side that has just moved, from one batch."""
    return [
        -output if -1 <= output <= 1 else _strayed(output)
        for output in network.evaluate(states).tolist()
    ]


def _strayed(output: float) -> float:
    return math.copysign(1, -output) if math.isfinite(output) else NOT_FINITE


def as_ranking(results: Iterable[Result[A]]) -> list[Choice[A]]:
    ranked = sorted(results, key=lambda result: (-result.score, result.line[0]))
    # Adding 0.0 turns the -0.0 of a negated draw into 0.0.
    return [Choice(each.line, min(max(each.score, -1), 1) + 0.0, each.proven) for each in ranked]
