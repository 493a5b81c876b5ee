"""Canary analysis: compares a rollout's version with the active one, by the games that they play.

Games are compared only within a *stratum*: one level, during one share of the players. So neither a
different mix of levels nor a change of players over time passes for a difference in strength.

The interval is a confidence sequence, from Robbins's normal mixture. It holds 95% of the time at
every look at once, so a rollout may be judged after each game.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from bestmove_registry.records import Difference, RolloutProgress, Standing

ERROR_RATE = 0.05
MIXTURE = 10  # the interval is at its tightest after about 300 games each, if none is drawn
# A version is not worse if it trails by less than this many of one game's standard deviations: 8
# points of score at most. Where nearly all games end alike, it may trail by LEAST_MARGIN.
MARGIN, LEAST_MARGIN = 0.16, 0.02
STEPS = (10, 25, 50)  # percent. A larger share would leave too few games to compare with
STEP_GAMES = 100  # that each version plays at a share, before the next
HOURS = 7 * 24  # that an automatic rollout has by default


@dataclass(frozen=True)
class Games:
    """The engine's results."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    def __add__(self, other: Self) -> "Games":
        return Games(self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)

    @property
    def count(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.count

    @property
    def variance(self) -> float:
        """The sample variance of one game's score. It needs two games."""
        return (self.wins + self.draws / 4 - self.count * self.score**2) / (self.count - 1)


class Count(NamedTuple):
    """One version's games in one stratum."""

    step: int  # stands for a period with one share; a later one is higher
    level: str
    version: int
    games: Games


class Comparison(NamedTuple):
    standing: Standing
    difference: Difference | None  # None until both versions have played in one stratum
    on_course: bool  # the difference so far is within the margin


def compare(counts: Sequence[Count], version: int, active: int) -> Comparison:
    """Weigh each stratum's difference in score as the Cochran-Mantel-Haenszel test does."""
    strata: dict[tuple[int, str], dict[int, Games]] = defaultdict(dict)
    for each in counts:
        strata[each.step, each.level][each.version] = each.games
    weight = lead = variance = 0.0
    for played in strata.values():
        if version in played and active in played:
            ours, theirs = played[version], played[active]
            share = ours.count * theirs.count / (ours.count + theirs.count)
            weight += share
            lead += share * (ours.score - theirs.score)
            variance += share * max(0, (ours + theirs).variance)
    if not weight:
        return Comparison("too_early", None, on_course=False)
    spread = variance + MIXTURE
    reach = math.sqrt(spread * math.log(spread / (MIXTURE * ERROR_RATE**2)))
    score, low, high = lead / weight, (lead - reach) / weight, (lead + reach) / weight
    margin = max(LEAST_MARGIN, MARGIN * math.sqrt(min(variance / weight, 0.25)))
    standing: Standing = "worse" if high < 0 else "not_worse" if low > -margin else "too_early"
    shown = Difference(
        score=round(score, 4), low=round(max(low, -1), 4), high=round(min(high, 1), 4)
    )
    return Comparison(standing, shown, on_course=score > -margin)


def next_share(counts: Sequence[Count], step: int, percent: float) -> float | None:
    """The share to climb to, once both versions have played enough games in this step."""
    games: dict[int, int] = defaultdict(int)
    for each in counts:
        games[each.version] += each.games.count if each.step == step else 0
    if len(games) < 2 or min(games.values()) < STEP_GAMES:
        return None
    return next((share for share in STEPS if share > percent), None)


def describe(progress: RolloutProgress) -> str:
    """The figures, in a sentence."""
    version, difference = progress["version"], progress["difference"]
    if not difference:
        return f"Version {version} has no reported games that compare with the active one's."
    games = sum(each["games"] for each in progress["results"] if each["version"] == version)
    score, low, high = (
        100 * difference["score"],
        100 * difference["low"],
        100 * difference["high"],
    )
    return (
        f"In {games:,} games, version {version} scored {abs(score):.1f} points "
        f"{'less' if score < 0 else 'more'} than the active one ({low:+.1f} to {high:+.1f})."
    )
