import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import best_move
from bestmove.network.runtime import Network
from tests.depth import scaled
from tests.onnx_models import linear, nan_where, random_weights, untrained
from tests.oracles import minimax, result
from tests.positions import TIC_TAC_TOE as GAME
from tests.positions import open_tic_tac_toe_states

states = st.sampled_from(open_tic_tac_toe_states("x") + open_tic_tac_toe_states("o"))
seeds = st.integers(0, 20)


def to_depth(state, action, weights, plies):
    """An action's value by plain minimax, with no pruning and no table."""
    after = GAME.apply(state, action)
    if GAME.outcome(after):
        return GAME.reward(after)
    if plies == 1:
        return -np.clip(GAME.encode([after])[0] @ weights, -1, 1)
    return -max(to_depth(after, each, weights, plies - 1) for each in GAME.actions(after))


def test_the_full_budget_plays_perfectly_with_an_untrained_network():
    network = Network(GAME, untrained(GAME))
    for state in dict.fromkeys(map(GAME.canonical, open_tic_tac_toe_states())):
        answer = best_move(network, state, budget=GAME.budget.max)
        perfect = sorted(GAME.actions(state), key=lambda action: -minimax(state, action))
        assert [(each.action, each.proven) for each in answer.ranking] == [
            (action, result(state, action)) for action in perfect
        ]
        for action in answer.line:
            assert minimax(state, action) == max(minimax(state, a) for a in GAME.actions(state))
            state = GAME.step(state, action)
        assert GAME.outcome(state)


@settings(max_examples=scaled(100))
@given(states, st.integers(0, 600), seeds)
def test_no_proof_is_wrong_at_any_budget(state, budget, seed):
    answer = best_move(Network(GAME, untrained(GAME, seed)), state, budget=budget)
    assert all(each.proven in (None, result(state, each.action)) for each in answer.ranking)
    assert answer.nodes <= max(budget, len(answer.ranking))


@settings(max_examples=scaled(100))
@given(states, st.integers(0, 600), seeds)
def test_ranked_values_are_exact_at_one_depth_and_never_bounds(state, budget, seed):
    weights = random_weights(GAME, seed)
    ranking = best_move(Network(GAME, linear(weights)), state, budget=budget).ranking
    estimates = {each.action: each.value for each in ranking if not each.proven}
    assert any(
        estimates == {action: to_depth(state, action, weights, plies) for action in estimates}
        for plies in (range(1, 10) if budget else [1])
    )
    assert [each.value for each in ranking] == sorted(
        (each.value for each in ranking), reverse=True
    )


@pytest.mark.parametrize("output", [-50, 50])
def test_outputs_are_clipped_and_a_win_ranks_above_them(output):
    network = Network(GAME, linear(np.zeros(18), output))
    win, *others = best_move(network, GAME.read("oo....xx.")).ranking
    assert (win.action, win.value, win.proven) == (8, 1.0, "win")
    assert [(each.action, each.value, each.proven) for each in others] == [
        (action, -np.sign(output), None) for action in (2, 3, 4, 5)
    ]


def test_a_position_with_no_finite_output_ranks_last():
    network = Network(GAME, nan_where(GAME, feature=9))  # the side that has just moved holds a1
    ranking = best_move(network, GAME.opening).ranking
    assert [each.action for each in ranking] == [1, 2, 3, 4, 5, 6, 7, 8, 0]
    assert all(math.isfinite(each.value) and not each.proven for each in ranking)


def test_a_deadline_cuts_the_search_short_and_says_so():
    answer = best_move(Network(GAME, untrained(GAME)), GAME.opening, budget=1000, deadline=0)
    assert (answer.truncated, answer.nodes, len(answer.ranking)) == (True, 9, 9)


@settings(max_examples=scaled(100))
@given(states, st.integers(1, 3))
def test_with_few_lines_the_best_move_is_still_perfect(state, lines):
    answer = best_move(Network(GAME, untrained(GAME)), state, budget=GAME.budget.max, lines=lines)
    assert minimax(state, answer.action) == max(minimax(state, a) for a in GAME.actions(state))
    for each in answer.ranking:
        assert each.proven in (None, result(state, each.action))
        assert each.exact or each.value < answer.ranking[0].value
