from collections import Counter
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove_registry.canary import Count, Games, compare
from tests.depth import scaled
from tests.rollouts import PLAYERS, simulate

some_games = st.builds(Games, *[st.integers(0, 3000)] * 3).filter(lambda games: games.count)


@pytest.mark.parametrize("players", ["even, no draws", "mostly drawn, never lost"])
def test_a_weaker_version_is_stopped_and_an_equal_one_is_activated(players):
    seeds = range(scaled(20))
    verdicts, games = zip(*(simulate(PLAYERS[players], 0.1, seed) for seed in seeds), strict=True)
    assert Counter(verdicts)["worse"] >= 0.95 * len(seeds)
    assert median(games) <= 500
    equal = Counter(simulate(PLAYERS[players], 0, seed)[0] for seed in seeds)
    assert equal["not_worse"] >= 0.95 * len(seeds)


@pytest.mark.parametrize("strata", [[(0, "easy"), (0, "best")], [(0, "best"), (7, "best")]])
def test_another_mix_of_levels_or_of_periods_is_no_difference(strata):
    """Simpson's paradox: both score 20% in one stratum and 90% in the other."""
    hard, soft = strata
    counts = [
        Count(*hard, 2, Games(wins=1800, losses=7200)),
        Count(*hard, 1, Games(wins=200, losses=800)),
        Count(*soft, 2, Games(wins=900, losses=100)),
        Count(*soft, 1, Games(wins=8100, losses=900)),
    ]
    standing, difference, _ = compare(counts, 2, 1)
    assert (standing, difference["score"]) == ("not_worse", 0)


def test_games_with_nothing_to_compare_them_with_decide_nothing():
    counts = [Count(0, "easy", 2, Games(losses=5000)), Count(0, "best", 1, Games(wins=5000))]
    assert compare(counts, 2, 1) == ("too_early", None, False)


def test_a_few_draws_are_not_enough_though_they_show_no_variance():
    def standing(draws):
        return compare([Count(0, "best", at, Games(draws=draws)) for at in (1, 2)], 2, 1).standing

    assert (standing(150), standing(1500)) == ("too_early", "not_worse")


@given(some_games, some_games)
def test_the_interval_holds_the_difference_and_turns_round_with_the_versions(one, other):
    counts = [Count(0, "best", 1, one), Count(0, "best", 2, other)]
    ours, theirs = compare(counts, 2, 1).difference, compare(counts, 1, 2).difference
    assert ours["score"] == pytest.approx(other.score - one.score, abs=1e-4)
    assert -1 <= ours["low"] <= ours["score"] <= ours["high"] <= 1
    assert (ours["low"], ours["high"]) == (-theirs["high"], -theirs["low"])
