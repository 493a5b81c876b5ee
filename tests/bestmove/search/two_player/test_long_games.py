"""Alpha-beta where pieces are exchanged and positions come round again."""

import random
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import best_move
from bestmove.games.interface.settings import Tuning
from bestmove.matches.baselines import Material
from bestmove.network.runtime import Network
from tests.depth import scaled
from tests.onnx_models import linear, random_weights
from tests.oracles import forced
from tests.positions import CHECKERS as GAME

COUNTER = Material(GAME)


@st.composite
def open_states(draw):
    rng, states = random.Random(draw(st.integers())), [GAME.opening]
    while actions := GAME.actions(states[-1]):
        states.append(GAME.apply(states[-1], rng.choice(actions)))
    return states[-draw(st.integers(2, len(states)))]


def to_depth(state, action, weights, plies):
    """An action's value by plain minimax. Captures are played out, unless `plies` starts at 0."""
    after = GAME.apply(state, action)
    if GAME.outcome(after):
        return GAME.reward(after)
    if plies and GAME.repeated(after):
        return 0
    replies = GAME.actions(after)
    if plies <= 1 and not (plies and "x" in replies[0]):
        return -np.clip(GAME.encode([after])[0] @ weights, -1, 1)
    return -max(to_depth(after, each, weights, max(1, plies - 1)) for each in replies)


@settings(max_examples=scaled(80))
@given(open_states(), st.integers(0, 300), st.integers(0, 20))
def test_values_are_minimax_at_one_depth_and_proofs_hold(state, budget, seed):
    weights = random_weights(GAME, seed) / 4
    with mock.patch.object(GAME, "tuning", Tuning()):
        answer = best_move(Network(GAME, linear(weights)), state, budget=budget)
    estimates = {each.action: each.value for each in answer.ranking if not each.proven}
    assert any(
        estimates == {action: to_depth(state, action, weights, plies) for action in estimates}
        for plies in (range(9) if budget else [0])
    )
    for each in answer.ranking:
        if each.proven in ("win", "loss") and len(each.line) < 7:
            assert forced(GAME, state, each.action, len(each.line)) == each.value
    assert answer.nodes <= max(budget, len(answer.ranking))


def test_a_side_with_no_move_has_lost_even_at_the_horizon():
    state = GAME.read("W:WK8,K1:BK19")
    ranking = best_move(COUNTER, GAME.replay(state, ["8-12"]), budget=8).ranking
    assert [each.proven for each in ranking if each.action == "19-16"] == ["loss"]


def test_an_exchange_is_played_out_before_it_is_rated():
    state = GAME.read("B:W22,26:B5,14")  # on 17 or 18, the man is taken for nothing
    alone, searched = (best_move(COUNTER, state, budget=budget).ranking for budget in (0, 20))
    assert {each.value for each in alone} == {0}
    assert [each.action for each in searched if each.value == 0] == ["5-9"]


def test_the_side_that_is_behind_repeats_and_takes_a_draw_that_the_history_allows():
    start, to_and_fro = GAME.read("W:WK31,K32:BK1"), ["32-28", "1-5", "28-32", "5-1"] * 2
    once, twice = (
        best_move(COUNTER, GAME.replay(start, to_and_fro[:n]), budget=200) for n in (3, 7)
    )
    assert (once.action, once.ranking[0].value, once.proven) == ("5-1", 0, None)
    assert (twice.action, twice.proven) == ("5-1", "draw")
