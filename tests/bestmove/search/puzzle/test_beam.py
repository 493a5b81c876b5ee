import csv
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bestmove import best_move, load_network
from bestmove.errors import InvalidRequest, LimitExceeded
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.exams import questions
from bestmove.grading.grades import grade
from bestmove.network.runtime import Network
from tests.depth import one_in, scaled
from tests.onnx_models import linear, nan_where, not_dense, random_weights, untrained
from tests.oracles import solitaire_endings, solvable
from tests.positions import SOLITAIRE as GAME
from tests.positions import any_pegs, each_board, endgames, pegs, shared_lines

UNTRAINED = Network(GAME, untrained(GAME))


@each_board
@given(data=st.data(), budget=st.sampled_from([0, 1, 10, 40, 200, 50_000]))
def test_no_proof_is_wrong_at_any_budget(game, data, budget):
    state = data.draw(endgames(game))
    answer = best_move(Network(game, untrained(game)), state, budget=budget)
    for choice in answer.ranking:
        truth = "win" if solvable(game.apply(state, choice.action), game) else "loss"
        assert choice.proven in (None, truth)
    assert (game.outcome(game.replay(state, answer.line)) == "solved") == (answer.proven == "win")
    assert answer.proven != "loss" or not solvable(state, game)


@each_board
@given(data=st.data())
def test_enough_budget_solves_a_position_or_leaves_the_fewest_pegs(game, data):
    extra = data.draw(st.sets(st.integers(0, len(game.cells) - 1), max_size=1))
    state = data.draw(endgames(game)) | sum(1 << hole for hole in extra)
    assume(game.actions(state))
    answer = best_move(Network(game, untrained(game)), state)
    assert answer.proven == ("win" if solvable(state, game) else "loss")
    fewest = min(ending.bit_count() for ending in solitaire_endings(state, game))
    assert game.replay(state, answer.line).bit_count() == fewest


def test_a_full_board_of_the_wrong_class_is_proven_lost_at_once_and_still_played_well():
    state = GAME.read("0" + "1" * 32)  # it can end on c1, but never on the centre
    assert best_move(UNTRAINED, state, budget=1).proven == "loss"
    assert best_move(UNTRAINED, state, budget=0).proven is None
    assert GAME.replay(state, best_move(load_network(GAME), state).line).bit_count() <= 2


@given(any_pegs, st.integers(0, 500), st.sampled_from([1e-6, 1, 1e30]))
def test_the_ranking_holds_every_action_with_falling_finite_values(state, budget, scale):
    assume(GAME.actions(state))
    answer = best_move(Network(GAME, linear(random_weights(GAME, 1) * scale)), state, budget=budget)
    values = [choice.value for choice in answer.ranking]
    assert sorted(choice.action for choice in answer.ranking) == GAME.actions(state)
    assert values == sorted(values, reverse=True)
    assert all(map(math.isfinite, values))
    assert answer.line[0] == answer.action
    assert answer.nodes <= max(budget, len(values))


@given(any_pegs)
def test_with_no_budget_each_next_position_is_rated_as_it_is(state):
    outputs = {
        action: float(np.dot(GAME.board(after), random_weights(GAME, 0)))
        for action in GAME.actions(state)
        if not GAME.outcome(after := GAME.apply(state, action))
    }
    answer = best_move(UNTRAINED, state, budget=0)
    rated = [(choice.action, choice.value) for choice in answer.ranking if not choice.proven]
    assert rated == sorted(outputs.items(), key=lambda pair: (-pair[1], pair[0]))
    assert answer.nodes == len(GAME.actions(state))


@pytest.mark.parametrize("output", [-1e9, 0, 1e9])
def test_the_rules_score_an_ending_whatever_the_network_says(output):
    network = Network(GAME, linear(np.zeros(33), output))

    def ranking(state):
        ranked = best_move(network, state, budget=0).ranking
        assert ranked[0].value > ranked[1].value
        return [(GAME.name(state, choice.action), choice.proven) for choice in ranked]

    assert ranking(pegs("d2", "d3")) == [("d2-d4", "win"), ("d3-d1", "loss")]
    assert ranking(pegs("d2", "d3", "d5")) == [("d2-d4", None), ("d3-d1", "loss")]


def test_a_position_with_no_finite_output_ranks_last():
    state = GAME.step(GAME.opening, "d2-d4")
    network = Network(GAME, nan_where(GAME, feature=23))  # all but d5-d3 leave a peg on d5
    first, *others = best_move(network, state, budget=0).ranking
    assert GAME.name(state, first.action) == "d5-d3"
    assert all(-math.inf < choice.value < first.value for choice in others)


def test_a_deadline_cuts_the_search_short_and_says_so():
    answer = best_move(UNTRAINED, GAME.opening, deadline=0)
    assert (answer.truncated, len(answer.ranking), answer.proven) == (True, 4, None)
    assert not best_move(UNTRAINED, GAME.opening, budget=100).truncated


def test_onnx_runtime_is_called_in_batches(monkeypatch):
    network = Network(GAME, not_dense(untrained(GAME)))
    sizes, evaluate = [], network.evaluate
    monkeypatch.setattr(network, "evaluate", lambda rows: sizes.append(len(rows)) or evaluate(rows))
    best_move(network, GAME.opening, budget=5000)
    assert sum(sizes) > 10 * len(sizes)


@pytest.mark.parametrize(("budget", "error"), [(-1, InvalidRequest), (5_000_001, LimitExceeded)])
def test_a_budget_out_of_range_is_refused(budget, error):
    with pytest.raises(error, match="from 0 to 5000000"):
        best_move(UNTRAINED, GAME.opening, budget=budget)


def test_careless_positions_are_proven_either_way():
    network = load_network(GAME)
    for row in one_in(4, csv.DictReader(shared_lines("solitaire-careless.csv"))):
        answer = best_move(network, state := GAME.read(row["state"]))
        assert answer.proven == {"1": "win", "0": "loss"}[row["solvable"]]
        assert (GAME.outcome(GAME.replay(state, answer.line)) == "solved") == (
            answer.proven == "win"
        )


@each_board
def test_an_untrained_network_stays_under_the_floor(game):
    assert grade(Network(game, untrained(game)))["score"] < game.exam.floor


def test_the_linear_relaxation_refutes_most_careless_losses_with_no_search():
    rows = csv.DictReader(shared_lines("solitaire-careless.csv"))
    lost = [GAME.read(row["state"]) for row in rows if row["solvable"] == "0"]
    assert sum(map(GAME.hopeless, lost)) > len(lost) / 2


@each_board
def test_no_position_of_the_exam_that_has_a_solution_is_refuted(game):
    states = [question.state for question in one_in(4, questions(game)) if question.right]
    assert states
    assert not any(map(game.hopeless, states))


@pytest.mark.parametrize("board", [0, 1, 2], ids=lambda number: BOARDS[number].id)
def test_a_long_proof_search_loses_no_solution_to_the_pagodas_that_it_finds(board):
    game = Solitaire(BOARDS[board])
    network = Network(game, untrained(game))  # so that the beam fails, and the proof search works
    asked = [q.state for q in questions(game) if q.right and 14 <= q.state.bit_count() <= 19]
    answers = [best_move(network, state) for state in asked[: scaled(25)]]
    assert {answer.proven for answer in answers} == {"win"}
    assert max(answer.nodes for answer in answers) > 1000


def test_a_dense_model_is_searched_with_no_call_to_python(monkeypatch):
    network = load_network(GAME)
    monkeypatch.setattr(network, "evaluate", None)
    assert best_move(network, GAME.opening).proven == "win"
