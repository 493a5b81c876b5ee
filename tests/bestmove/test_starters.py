import re

import pytest

from bestmove import best_move, load_network
from bestmove.contract import check
from bestmove.errors import UnknownModel
from bestmove.games import GAMES
from bestmove.games.solitaire import Solitaire
from bestmove.grading.exams import questions
from bestmove.grading.grades import grade
from bestmove.starters import starter
from tests.oracles import minimax
from tests.positions import SOLITAIRE, TIC_TAC_TOE, open_tic_tac_toe_states


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_starter_keeps_the_contract_and_earns_its_shipped_grade(game):
    shipped = starter(game)
    measured = grade(check(game, shipped.model))
    # Another processor rounds differently, and may tip a near tie.
    assert measured | {"mistakes": 0} == pytest.approx(shipped.grade | {"mistakes": 0}, abs=0.005)
    assert len(measured["mistakes"]) == len(shipped.grade["mistakes"])
    assert measured["score"] >= game.pass_mark.floor
    assert len(shipped.model) < 2_000_000
    assert not re.search(rb"\.py\b|site-packages", shipped.model)


@pytest.mark.parametrize("first", "xo")
def test_tic_tac_toe_alone_keeps_the_result_wins_soonest_and_loses_latest(first):
    network, states = load_network(TIC_TAC_TOE), open_tic_tac_toe_states(first)
    assert len(states) == 4520
    for state in states:
        best = max(minimax(state, action) for action in TIC_TAC_TOE.actions(state))
        assert minimax(state, best_move(network, state, budget=0).action) == best


def test_solitaire_solves_its_exam_at_the_default_budget_and_proves_nothing_false():
    network, exam = load_network(SOLITAIRE), questions(SOLITAIRE)
    solved = 0
    for question in [each for each in exam if each.right] + [e for e in exam if not e.right][::10]:
        answer = best_move(network, question.state)
        for choice in answer.ranking:
            assert choice.proven in (None, "win" if choice.action in question.right else "loss")
        solves = SOLITAIRE.replay(question.state, answer.line) == SOLITAIRE.goal
        assert solves == (answer.proven == "win")
        solved += solves
    assert solved >= 0.95 * 2000


def test_a_new_game_without_a_starter_says_how_to_make_one():
    with pytest.raises(UnknownModel, match="make starter-row"):
        starter(Solitaire("row", ["oo.o"]))
