import numpy as np
import pytest

from bestmove.grading.exams import held_out, questions
from bestmove.matches.baselines import Material
from bestmove_training.two_player.games import GamePool, LabelledGame
from bestmove_training.two_player.td_lambda import Ply, back_up
from tests.positions import CHECKERS as GAME
from tests.positions import CHESS
from tests.training.runs import finished, started


def test_a_result_flows_back_by_the_trace_and_stops_at_a_random_move():
    plies = [Ply("a", 0.2, False), Ply("b", 0, True), Ply("c", 1, True)]
    targets = [ply[:2] for ply in back_up(plies, trace=0.5, discount=0.8)]
    assert targets == [("c", 1), ("b", pytest.approx(-0.4)), ("a", 0.2)]


@pytest.mark.parametrize("game", [GAME, CHESS], ids=lambda game: game.id)
def test_the_number_of_threads_changes_nothing(game):
    source, lessons = started(game, "td", games=4, depth=1).learner.source, []
    for source.pool.cores in (1, 3):
        lessons.append(source(np.random.default_rng(0), 0).values.tolist())
    assert lessons[0] == lessons[1] != []


def test_no_held_out_position_is_taught_even_with_the_colours_swapped():
    swapped = GAME.read("W:WK3,K7,K12:BK14,K28")  # the first of the endgames
    targets = [(state, 0) for state in (*held_out(GAME), swapped)] + [(GAME.opening, 1)]
    data = GamePool(GAME, 1).play(
        lambda rng: LabelledGame(targets, 1, "draw"), 1, np.random.default_rng(0)
    )
    assert (len(targets), data.values.tolist()) == (500 + 20 + 2, [1])
    assert (data.positions[[0]] == GAME.encode([GAME.opening])).all()


def test_a_little_self_play_from_nothing_learns_that_pieces_count():
    states = [question.state for question in questions(GAME)]
    learner = finished(started(GAME, "td", rounds=6, games=40)).learner
    assert np.corrcoef(learner.evaluate(states), Material(GAME).evaluate(states))[0, 1] > 0.5
