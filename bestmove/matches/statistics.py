"""What a match's scores say: the lead in Elo, and whether a sequential test has decided.

The two games of a pair share their opening's luck, so a pair is one sample, as in Fishtest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

Z = 1.96  # standard deviations, for 95% confidence
# A prior for the variance, since identical players draw every pair and would show none.
PRIOR_PAIRS, PRIOR_VARIANCE = 8, 0.1
MOST_ELO = 1200  # a score of 99.9%


class Rating(NamedTuple):
    """A lead in Elo, and its 95% interval."""

    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class Tally:
    """The first player's score in each game: 1, 0.5 or 0. There is at least one whole pair."""

    scores: Sequence[float]

    @property
    def counts(self) -> tuple[int, int, int]:
        """Wins, draws and losses."""
        return self.scores.count(1), self.scores.count(0.5), self.scores.count(0)

    @cached_property
    def pairs(self) -> list[float]:
        return [(a + b) / 2 for a, b in zip(self.scores[::2], self.scores[1::2], strict=False)]

    @cached_property
    def score(self) -> float:
        return fmean(self.pairs)

    @cached_property
    def variance(self) -> float:
        squares = sum((each - self.score) ** 2 for each in self.pairs)
        return (squares + PRIOR_PAIRS * PRIOR_VARIANCE) / (len(self.pairs) + PRIOR_PAIRS)

    def rating(self) -> Rating:
        """The Elo lead and its Wilson interval, which always has a width and may be infinite."""
        spread = Z * Z / len(self.pairs)
        middle = (self.score + spread / 2) / (1 + spread)
        half = math.sqrt(spread * self.variance + spread**2 / 4) / (1 + spread)
        return Rating(*map(elo_of, (self.score, middle - half, middle + half)))

    def finite_rating(self) -> Rating:
        """The `rating`, made finite: a clean sweep loses half a point, and `MOST_ELO` caps it."""
        spared = 0.5 / len(self.scores)
        _, low, high = self.rating()
        elo = elo_of(min(max(self.score, spared), 1 - spared))
        return Rating(elo, max(low, -MOST_ELO), min(high, MOST_ELO))


@dataclass(frozen=True)
class Sprt:
    """The sequential probability ratio test of a lead of `elo0` against one of `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05  # how often it may accept `elo1` where the lead is `elo0`
    beta: float = 0.05  # and the reverse

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, tally: Tally) -> float:
        """The log-likelihood ratio, by the normal approximation."""
        score0, score1 = score_of(self.elo0), score_of(self.elo1)
        evidence = (score1 - score0) * (2 * tally.score - score0 - score1)
        return len(tally.pairs) * evidence / (2 * tally.variance)

    def decide(self, tally: Tally) -> bool | None:
        """True for `elo1`, False for `elo0`, and None while more games are needed."""
        (lower, upper), llr = self.bounds, self.llr(tally)
        return None if lower < llr < upper else llr > 0


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not 1e-9 < score < 1 - 1e-9:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
