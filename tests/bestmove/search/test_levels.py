from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import best_move, load_network
from bestmove.errors import InvalidRequest
from bestmove.search.levels import LEVELS
from tests.levels import match
from tests.oracles import minimax
from tests.positions import GOAL, SOLITAIRE, TIC_TAC_TOE, TRIANGLE, open_tic_tac_toe_states

starter = cache(load_network)
any_open = st.sampled_from(open_tic_tac_toe_states())


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    results = match(starter(TIC_TAC_TOE), stronger, weaker, games=200)
    assert results["wins"] > 1.5 * results["losses"]


def test_each_level_solves_more_than_the_one_below():
    solved = [match(starter(TRIANGLE), level, games=60)["wins"] for level in LEVELS]
    assert solved == sorted(set(solved))
    assert solved[-1] == 60


@given(any_open, st.integers(), st.sampled_from([0, 100_000]))
def test_a_seed_costs_no_strength_not_even_a_slower_win(state, seed, budget):
    action = best_move(starter(TIC_TAC_TOE), state, budget=budget, seed=seed).action
    assert minimax(state, action) == max(minimax(state, a) for a in TIC_TAC_TOE.actions(state))


def test_seeds_give_every_mirror_image_of_the_best_opening():
    def openings(game):
        return [best_move(starter(game), game.opening, seed=seed) for seed in range(30)]

    assert {answer.action for answer in openings(TIC_TAC_TOE)} == {0, 2, 6, 8}
    answers = openings(SOLITAIRE)
    assert {answer.action for answer in answers} == {7, 31, 44, 68}
    assert {SOLITAIRE.replay(SOLITAIRE.opening, answer.line) for answer in answers} == {GOAL}


@given(any_open, st.sampled_from(list(LEVELS)), st.integers())
def test_a_level_changes_the_move_and_never_the_ranking(state, level, seed):
    network = starter(TIC_TAC_TOE)
    answer = best_move(network, state, level=level, seed=seed)
    assert answer == best_move(network, state, level=level.upper(), seed=seed)
    assert answer.ranking == best_move(network, state).ranking
    assert answer.chosen in answer.ranking
    assert best_move(network, state, level="easy") == best_move(
        network, state, level="easy", seed=0
    )


def test_an_unknown_level_lists_the_known_ones():
    with pytest.raises(InvalidRequest, match="easy, medium, hard, best"):
        best_move(starter(TIC_TAC_TOE), TIC_TAC_TOE.opening, level="expert")
