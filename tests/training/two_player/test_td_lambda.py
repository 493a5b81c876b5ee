import numpy as np
import pytest

from bestmove.grading.exams import questions
from bestmove.matches.baselines import Material
from bestmove_training.settings import TraceSelfPlay
from bestmove_training.two_player.td_lambda import Ply, SelfPlay
from tests.positions import CHECKERS as GAME
from tests.training.runs import finished, started


def source(**tuning):
    settings = TraceSelfPlay(hidden=(1,), rounds=1, learning_rate=1, batch_size=1, **tuning)
    return SelfPlay(Material(GAME), settings)


def test_a_result_flows_back_by_the_trace_and_stops_at_a_random_move():
    plies = [Ply("a", 0.2, False), Ply("b", 0, True), Ply("c", 1, True)]
    targets = source(trace=0.5, discount=0.8).back_up(plies)
    assert targets == [("c", 1), ("b", pytest.approx(-0.4)), ("a", 0.2)]


def test_a_move_is_rated_after_the_exchange_that_it_starts():
    state, asides = GAME.read("B:W22,26:B5,14"), []
    worths = source(discount=1).worths([GAME.step(state, a) for a in ("5-9", "14-18")], asides)
    assert worths == [0, -Material.UNIT]
    assert [value for _, value in asides] == [Material.UNIT]


def test_a_position_of_the_exam_is_never_taught():
    taught, opening = source(games=2), GAME.encode([GAME.opening])
    for in_exam in (False, True):
        data = taught(np.random.default_rng(0), 0)
        assert (data.positions == opening).all(axis=1).any() != in_exam
        taught.exam.add(GAME.position(GAME.opening))


def test_a_little_self_play_from_nothing_learns_that_pieces_count():
    states = [question.state for question in questions(GAME)]
    learner = finished(started(GAME, "td", rounds=6, games=40)).learner
    assert np.corrcoef(learner.evaluate(states), Material(GAME).evaluate(states))[0, 1] > 0.5
