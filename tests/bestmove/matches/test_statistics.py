import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.matches.contest import Result, is_over, result_of
from bestmove.matches.ratings import ratings_from
from bestmove.matches.statistics import Sprt, Tally


def test_three_points_in_four_are_191_elo_and_more_games_narrow_the_interval():
    few, many = (Tally([1, 1, 1, 0] * times).rating() for times in (5, 500))
    assert few.elo == many.elo == pytest.approx(190.85, abs=0.01)
    assert few.low < many.low < many.elo < many.high < few.high
    # 1,000 pairs with a deviation of 0.25 give 0.75 ± 0.0155.
    assert (many.low, many.high) == pytest.approx((176, 205), abs=1.5)


def test_a_sweep_has_only_a_lower_bound_until_it_is_made_finite():
    elo, low, high = Tally([1] * 100).rating()
    assert (elo, high) == (math.inf, math.inf)
    assert 400 < low < 500
    assert Tally([0] * 100).rating() == pytest.approx((-elo, -high, -low))
    assert Tally([1] * 100).finite_rating() == pytest.approx((400 * math.log10(199), low, 1200))


def test_the_ratio_is_that_of_a_case_worked_on_paper():
    """1,000 pairs at 0.55 with a variance of 0.0725. Ten Elo are a score of 0.51439."""
    tally = Tally([*[1, 1] * 200, *[1, 0] * 700, *[0, 0] * 100])
    assert Sprt(0, 10).llr(tally) == pytest.approx(1000 * 0.01439 * 0.08561 / 0.145, rel=0.01)
    assert Sprt(0, 10).bounds == pytest.approx((-2.94, 2.94), abs=0.01)


def played(next_pair):
    scores = []
    while not is_over(scores):
        scores += next_pair()
    return result_of(scores)


def test_twins_that_draw_every_pair_are_soon_found_equal():
    result = played(lambda: [1, 0])
    assert (result.better, result.worse, result.elo, result.wins < 30) == (False, False, 0, True)


@pytest.mark.parametrize(
    ("elo", "gains", "refusals"),
    [(-100, [0], range(57, 61)), (0, range(4), range(4)), (40, range(31, 61), [0])],
)
def test_sixty_simulated_matches_meet_the_error_rates(elo, gains, refusals):
    rng, wins = Random(elo), 1 / (1 + 10 ** (-elo / 400)) - 0.1
    results = [
        played(lambda: rng.choices((1, 0.5, 0), (wins, 0.2, 0.8 - wins), k=2)) for _ in range(60)
    ]
    assert sum(each.better for each in results) in gains
    assert sum(each.worse for each in results) in refusals


@given(st.lists(st.tuples(*[st.sampled_from([0, 0.5, 1])] * 2), min_size=1, max_size=80))
def test_a_match_says_the_same_from_either_side(pairs):
    scores = [score for pair in pairs for score in pair]
    result, theirs = result_of(scores), [1 - score for score in scores]
    assert result.reversed() == pytest.approx(result_of(theirs), abs=1e-6)
    assert (is_over(scores), result.better and result.worse) == (is_over(theirs), False)
    assert result.low <= result.elo <= result.high


def test_ratings_add_up_along_the_surest_chain():
    def lead(elo, doubt):
        return Result(0, 0, 0, elo, elo - doubt, elo + doubt, False, False)

    results = {("b", "a"): lead(50, 30), ("c", "b"): lead(20, 40), ("c", "a"): lead(200, 90)}
    results |= {("x", "y"): lead(1, 1)}
    assert ratings_from("a", results) == {"a": (0, 0, 0), "b": (50, 20, 80), "c": (70, 20, 120)}
