import numpy as np

from bestmove import best_move
from bestmove.grading.exams import questions
from bestmove.grading.grades import grade
from bestmove.network.runtime import Network
from tests.onnx_models import linear, untrained
from tests.oracles import minimax, result, solvable
from tests.positions import SOLITAIRE, TIC_TAC_TOE, open_tic_tac_toe_states


def keeping(state):
    actions = TIC_TAC_TOE.actions(state)
    best = max(actions, key=lambda action: minimax(state, action))
    return {action for action in actions if result(state, action) == result(state, best)}


def test_the_tic_tac_toe_exam_is_all_4520_open_positions():
    exam = {question.state: question.right for question in questions(TIC_TAC_TOE)}
    assert len(exam) == 4520
    assert exam == {state: keeping(state) for state in open_tic_tac_toe_states()}


def test_the_solitaire_exams_labels_agree_with_exhaustive_search():
    small = [question for question in questions(SOLITAIRE) if question.state.bit_count() <= 11]
    assert len(small) == 100
    for question in small:
        after = {a: SOLITAIRE.apply(question.state, a) for a in SOLITAIRE.actions(question.state)}
        assert question.right == {action for action, state in after.items() if solvable(state)}


def test_a_constant_network_is_graded_as_a_player_who_wins_or_takes_the_first_cell():
    def right(state):
        actions = TIC_TAC_TOE.actions(state)
        return max(actions, key=lambda action: minimax(state, action) == 9) in keeping(state)

    expected = np.mean([right(state) for state in open_tic_tac_toe_states()])
    assert grade(Network(TIC_TAC_TOE, linear(np.zeros(18))))["alone"] == round(expected, 5)


def test_search_does_not_hide_an_untrained_solitaire_network():
    measured = grade(Network(SOLITAIRE, untrained(SOLITAIRE)))
    assert measured["positions"] == 2000
    assert measured["alone"] < 0.05
    assert measured["score"] < 0.25


def test_a_grade_shows_moves_that_really_throw_a_result_away():
    network = Network(TIC_TAC_TOE, untrained(TIC_TAC_TOE))
    mistakes = grade(network)["mistakes"]
    assert len(mistakes) == 3
    for mistake in mistakes:
        state = TIC_TAC_TOE.read(mistake["state"])
        played = best_move(network, state, budget=mistake["budget"]).action
        assert mistake["played"] == TIC_TAC_TOE.name(state, played)
        assert set(mistake["right"]) == {TIC_TAC_TOE.name(state, each) for each in keeping(state)}
        assert played not in keeping(state)
