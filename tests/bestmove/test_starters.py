import re
from itertools import islice
from statistics import fmean

import pytest

from bestmove import best_move, load_network
from bestmove.errors import UnknownModel
from bestmove.games.built_in import GAMES
from bestmove.games.solitaire.boards import Board
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.contract import check
from bestmove.grading.exams import questions
from bestmove.grading.grades import grade, play_out
from bestmove.grading.making.backward import sample
from bestmove.grading.odds import against_random, alone
from bestmove.starters import starter
from tests.depth import one_in
from tests.oracles import minimax
from tests.positions import (
    GOAL,
    PUBLISHED,
    SOLITAIRE,
    TIC_TAC_TOE,
    each_board,
    open_tic_tac_toe_states,
)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_starter_keeps_the_contract_and_earns_its_shipped_grade(game):
    shipped = starter(game)
    measured = grade(check(game, shipped.model))
    # Another processor rounds differently, and may tip a near tie.
    for name in measured.keys() - {"mistakes"}:
        assert measured[name] == pytest.approx(shipped.grade[name], abs=0.005)
    assert measured["score"] >= game.exam.floor
    assert len(shipped.model) < 2_000_000
    assert not re.search(rb"\.py\b|site-packages", shipped.model)


@pytest.mark.parametrize("first", "xo")
def test_tic_tac_toe_alone_keeps_the_result_wins_soonest_and_loses_latest(first):
    network, states = load_network(TIC_TAC_TOE), open_tic_tac_toe_states(first)
    assert len(states) == 4520
    for state in states:
        best = max(minimax(state, action) for action in TIC_TAC_TOE.actions(state))
        assert minimax(state, best_move(network, state, budget=0).action) == best


@pytest.mark.parametrize("first", "xo")
def test_tic_tac_toe_alone_beats_a_random_player_as_often_as_any_who_never_loses(first):
    game, choices = TIC_TAC_TOE, alone(load_network(TIC_TAC_TOE))
    for side in "xo":
        odds = against_random(game, choices, side, game.read(".........", first))
        assert odds.losses == 0
        assert odds.wins == pytest.approx(191 / 192 if side == first else 866 / 945)


@pytest.mark.parametrize(("part", "target"), [(slice(1000), 0.99), (slice(1000, 2000), 0.97)])
def test_solitaire_alone_solves_the_in_game_and_the_set_up_positions(part, target):
    ending = play_out(load_network(SOLITAIRE))
    assert fmean(ending(each.state) == GOAL for each in questions(SOLITAIRE)[part]) >= target


def test_solitaire_solves_its_exam_at_the_default_budget_and_proves_nothing_false():
    network, exam, losses = load_network(SOLITAIRE), questions(SOLITAIRE), []
    for question in one_in(5, exam[:2000]) + one_in(10, exam[2000:]):
        answer = best_move(network, question.state)
        for choice in answer.ranking:
            assert choice.proven in (None, "win" if choice.action in question.right else "loss")
        assert (SOLITAIRE.replay(question.state, answer.line) == GOAL) == bool(question.right)
        if not question.right:
            losses.append(answer.proven == "loss")
    assert fmean(losses) >= 0.9


@pytest.mark.parametrize("puzzle", PUBLISHED["english_puzzles"])
def test_solitaire_solves_the_classic_puzzles(puzzle):
    state = SOLITAIRE.read(PUBLISHED["english_puzzles"][puzzle])
    assert SOLITAIRE.replay(state, best_move(load_network(SOLITAIRE), state).line) == GOAL


@each_board
def test_each_board_is_solved_from_its_opening_and_from_backward_play(game):
    network = load_network(game)
    opening, *others = (
        game.outcome(game.replay(state, best_move(network, state).line)) == "solved"
        for state in [game.opening, *(state for state, _ in islice(sample(game, 1), 60))]
    )
    assert opening
    assert fmean(others) >= 0.95


def test_a_new_game_without_a_starter_says_how_to_make_one():
    with pytest.raises(UnknownModel, match="make starter-row"):
        starter(Solitaire(Board("row", "Row", ("oo.o",))))
