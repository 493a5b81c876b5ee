import pytest

from bestmove.grading.odds import against_random
from tests.oracles import minimax, result
from tests.positions import TIC_TAC_TOE as GAME


def test_random_against_random_has_the_known_odds():
    odds = against_random(GAME, GAME.actions, "x", GAME.opening)
    assert odds == pytest.approx((737 / 1260, 160 / 1260, 363 / 1260))


def test_minimax_that_picks_evenly_among_its_best_moves_has_the_published_odds():
    def keeping(state):
        best = max(GAME.actions(state), key=lambda action: minimax(state, action))
        return [a for a in GAME.actions(state) if result(state, a) == result(state, best)]

    first, second = (against_random(GAME, keeping, side, GAME.opening) for side in "xo")
    assert (first.wins, second.wins) == pytest.approx((0.968, 0.777), abs=0.001)
    assert first.losses == second.losses == 0
