import numpy as np

from bestmove.grading.exams import questions
from bestmove.grading.grades import grade
from bestmove_training.solitaire.arrays import BoardArrays
from bestmove_training.solitaire.solver import Solvable
from tests.oracles import solvable
from tests.positions import SOLITAIRE
from tests.positions import TRIANGLE as GAME
from tests.training.runs import finished, started


def test_the_solver_labels_every_triangle_position_as_exhaustive_search_does():
    labels = Solvable(BoardArrays(GAME)).labels(np.arange(1, 2**15, dtype=np.uint64))
    assert labels.tolist() == [solvable(state, GAME) for state in range(1, 2**15)]


def test_the_english_endgames_have_the_published_counts():
    layers = Solvable(BoardArrays(SOLITAIRE), most=10_000).layers
    assert list(map(len, layers)) == [1, 1, 2, 8, 39, 171, 719, 2757, 9751]


def test_a_lesson_has_true_labels_and_nothing_from_the_exam():
    data = started(GAME, "supervised").learner.source(np.random.default_rng(0), 0)
    states = [GAME.read(row) for row in data.positions]
    assert data.values.tolist() == [solvable(state, GAME) for state in states]
    exam = {GAME.canonical(question.state) for question in questions(GAME)}
    assert not exam & set(map(GAME.canonical, states))


def test_it_learns_to_solve_positions_that_it_was_never_taught():
    assert grade(finished(started(GAME, "supervised")).learner)["alone"] > 0.9
