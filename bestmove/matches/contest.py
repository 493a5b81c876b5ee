"""The gate's match: how it is played, when it ends, and what it shows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bestmove import search
from bestmove.games.interface.rules import A, S
from bestmove.matches.play import match_budget, play_game, searching
from bestmove.matches.statistics import Sprt, Tally
from bestmove.network.runtime import Evaluator

REVISION = 1  # goes up with any change to how the games are played, or to when they stop
MOST_PAIRS = 300
BETTER, WORSE = Sprt(0, 60, alpha=0.005), Sprt(0, -60, alpha=0.005)
CLEAR_LEAD = 2.5  # the lead, in standard errors, that settles a test which ends undecided


def contest_id() -> str:
    """The revisions of the match and the search. Only results with the same id compare."""
    return f"match-{REVISION}/search-{search.REVISION}"


def play_pair(networks: Sequence[Evaluator[S, A]], pair: int, seed: int = 0) -> list[float]:
    """Play a pair of games, and return the first network's scores. Pairs may run in parallel."""
    players = [searching(network, match_budget(network)) for network in networks]
    game, numbers = networks[0].game, (2 * pair, 2 * pair + 1)
    return [play_game(game, players, seed, number, adjudicate=True).score for number in numbers]


class Result(NamedTuple):
    """The candidate's result in a match: clearly better than its rival, worse, or neither."""

    wins: int
    draws: int
    losses: int
    elo: float
    low: float
    high: float
    better: bool
    worse: bool

    def reversed(self) -> "Result":
        """The same result from the rival's side."""
        rating = -self.elo, -self.high, -self.low
        return Result(self.losses, self.draws, self.wins, *rating, self.worse, self.better)


def is_over(scores: Sequence[float]) -> bool:
    if not scores:
        return False
    decisions = [test.decide(Tally(scores)) for test in (BETTER, WORSE)]
    return any(decisions) or None not in decisions or len(scores) >= 2 * MOST_PAIRS


def result_of(scores: Sequence[float]) -> Result:
    tally = Tally(scores)
    better, worse = BETTER.decide(tally), WORSE.decide(tally)
    lead = (tally.score - 0.5) / math.sqrt(tally.variance / len(tally.pairs))
    return Result(
        *tally.counts,
        *tally.finite_rating(),
        better=lead > CLEAR_LEAD if better is None else better,
        worse=lead < -CLEAR_LEAD if worse is None else worse,
    )
