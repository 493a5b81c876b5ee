import numpy as np
import pytest

from bestmove.grading.exams import questions
from bestmove.matches.baselines import Material
from tests.positions import CHESS as GAME
from tests.training.runs import finished, started

pytestmark = pytest.mark.usefixtures("stockfish")


def test_a_lesson_is_seeded_and_its_labels_are_the_movers():
    source = started(GAME, "supervised", games=6).learner.source
    first, _, again = (source(np.random.default_rng(seed), 0) for seed in (1, 2, 1))
    assert np.array_equal(first.values, again.values)
    assert np.abs(first.values).max() <= 1
    assert np.corrcoef(first.positions[:] @ GAME.material, first.values)[0, 1] > 0.6


def test_a_few_games_teach_that_pieces_count():
    states = [question.state for question in questions(GAME)]
    learner = finished(started(GAME, "supervised", rounds=1, games=20, batch_size=128)).learner
    assert np.corrcoef(learner.evaluate(states), Material(GAME).evaluate(states))[0, 1] > 0.5
