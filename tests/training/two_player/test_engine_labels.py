import numpy as np
import pytest

from bestmove.grading.exams import questions
from bestmove.matches.baselines import Material
from bestmove.matches.uci import Line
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


def test_a_line_that_stops_short_of_a_capture_gives_no_label():
    source = started(GAME, "supervised").learner.source
    state = GAME.read("4k3/8/4p3/8/8/8/8/3QK3 w - -")
    lines = [Line(-0.5, ["d1d5"]), Line(-0.5, ["d1d5", "e6d5"]), Line(0.8, ["d1d4"])]
    labels = [(GAME.write(end).split()[0], worth) for _, end, worth in source.ends(state, 0, lines)]
    assert labels == [("4k3/8/8/3p4/8/8/8/4K3", -0.5), ("4k3/8/4p3/8/3Q4/8/8/4K3", -0.8)]


def test_training_adds_up_the_same_first_layer_as_is_exported():
    network = started(GAME, "supervised").learner.network
    states = [question.state for question in questions(GAME)]
    assert network.train().evaluate(states) == pytest.approx(
        network.eval().evaluate(states), abs=1e-6
    )
