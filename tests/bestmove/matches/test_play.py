import math
from itertools import islice

import pytest

from bestmove import best_move
from bestmove.grading import tactics
from bestmove.grading.grades import grade
from bestmove.grading.relabel import right_moves
from bestmove.matches.baselines import Material
from bestmove.matches.play import at_random, play_game, rate
from bestmove.matches.uci import Engine
from bestmove.starters import starter
from tests.positions import CHECKERS as GAME
from tests.positions import CHESS


def test_a_pair_of_games_shares_its_opening_and_swaps_sides():
    def first(state, history, seed):
        return GAME.actions(state)[0]

    games = [play_game(GAME, (first, first), 5, number) for number in range(20)]
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert (one.actions, one.score) == (other.actions, 1 - other.score)
    assert len({tuple(each.actions[:3]) for each in games}) > 7
    assert play_game(GAME, (first, at_random(GAME)), 5, 0).actions[:3] == games[0].actions[:3]


def test_three_points_in_four_are_191_elo_and_more_games_narrow_the_interval():
    few, many = (rate([1, 1, 1, 0] * times) for times in (5, 500))
    assert few.elo == many.elo == pytest.approx(190.85, abs=0.01)
    assert few.low < many.low < many.elo < many.high < few.high
    # 1,000 pairs with a deviation of 0.25 give 0.75 ± 0.0155.
    assert (many.low, many.high) == pytest.approx((176, 205), abs=1.5)


def test_a_sweep_has_only_a_lower_bound():
    elo, low, high = rate([1] * 100)
    assert (elo, high) == (math.inf, math.inf)
    assert 400 < low < 500
    assert rate([0] * 100) == pytest.approx((-elo, -high, -low))


def test_the_exams_generator_asks_where_at_least_half_of_the_moves_lose_material():
    for question in islice(tactics.sample(GAME, 0), 5):
        state, right = question.state, question.right
        assert right < set(GAME.actions(state))
        assert 2 * len(right) <= len(GAME.actions(state))
        assert best_move(Material(GAME), state, budget=tactics.LABEL).action in right


def test_stockfish_finds_the_one_right_move_and_asks_nothing_where_most_will_do(stockfish):
    engine = Engine(stockfish, {"MultiPV": "256"})
    assert right_moves(engine, "4k3/7p/8/3q4/4P3/8/7P/4K3 w - - 0 1") == ["e4d5"]
    assert right_moves(engine, "4k3/7p/8/8/8/8/7P/4K3 w - - 0 1") == []


def test_in_chess_the_gate_would_not_take_a_material_count_for_the_starter():
    assert (
        grade(Material(CHESS))["score"] < starter(CHESS).grade["score"] - CHESS.pass_mark.tolerance
    )
