from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from bestmove.grading.exams import questions
from bestmove.grading.grades import play_out
from bestmove_training.settings import methods
from bestmove_training.solitaire.td import SOLVED_LOGIT, BeamPlayer, back_up
from tests.positions import GOAL, TRIANGLE, pegs
from tests.positions import SOLITAIRE as GAME
from tests.training.runs import finished, started

RNG = np.random.default_rng(0)


def self_play(game=GAME, **tuning):
    settings = replace(methods(game)["td"], **tuning)
    return BeamPlayer(game, settings, lambda positions: np.full(len(positions), 1.5, np.float32))


@pytest.mark.parametrize(("trace", "two_jumps_away"), [(1, 0), (0, 1.5 - SOLVED_LOGIT)])
def test_a_game_teaches_its_real_result_or_with_no_trace_the_next_estimate(trace, two_jumps_away):
    starts = [pegs("d2", "c3", "b3"), pegs("c1", "d1"), pegs("c1", "d1", "a5")]
    plies = list(self_play(beam=2).play(np.array(starts, np.uint64), RNG))
    assert back_up(plies, trace, 0)[0].tolist() == [two_jumps_away, -2, -3]


def test_a_position_is_worth_less_where_only_one_of_its_two_moves_wins():
    plies = list(self_play().play(np.array([pegs("d2", "d3")], np.uint64), RNG))
    assert back_up(plies, 1, 0.5)[0] == pytest.approx(0.5 * np.log((1 + np.exp(-2 / 0.5)) / 2))


def test_the_plain_learner_plays_one_line_as_it_is():
    plain = self_play(openings=1, opening_beam=1, games=0, exploration=0.5, symmetry=False)
    states = [GAME.read(row) for row in plain(RNG, 0).positions.tolist()]
    assert states[0] == GAME.opening
    for state, following in pairwise(states):
        assert following in [GAME.apply(state, action) for action in GAME.actions(state)]


def test_no_exam_position_or_mirror_image_of_one_is_taught():
    exam = {TRIANGLE.canonical(question.state) for question in questions(TRIANGLE)}
    source = self_play(TRIANGLE)
    met = {board for ply in source.play(source.starts(RNG), RNG) for board in ply.boards.tolist()}
    taught = {TRIANGLE.canonical(TRIANGLE.read(row)) for row in source(RNG, 0).positions}
    assert exam & met
    assert not exam & taught


@pytest.mark.parametrize("symmetry", [True, False])
def test_a_reported_solution_solves_the_real_board(symmetry):
    solution = self_play(TRIANGLE, opening_beam=500, symmetry=symmetry)(RNG, 0).played.solution
    assert TRIANGLE.outcome(TRIANGLE.replay(TRIANGLE.opening, solution)) == "solved"


def test_the_defaults_learn_to_solve_all_four_first_moves_alone():
    ending = play_out(finished(started(GAME, "td", seed=5)).learner)
    assert [ending(GAME.step(GAME.opening, action)) for action in (7, 31, 44, 68)] == [GOAL] * 4
