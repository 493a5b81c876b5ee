from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import best_move, load_network
from bestmove.errors import InvalidRequest
from bestmove.search.levels import LEVELS
from tests.depth import one_in, scaled
from tests.levels import at_level, duel, solved
from tests.oracles import minimax
from tests.positions import (
    CHECKERS,
    CHESS,
    GOAL,
    SOLITAIRE,
    TIC_TAC_TOE,
    TRIANGLE,
    open_tic_tac_toe_states,
)

starter = cache(load_network)
any_open = st.sampled_from(open_tic_tac_toe_states())
WEAKER = list(LEVELS)[:-1]


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    players = (at_level(starter(TIC_TAC_TOE), level) for level in (stronger, weaker))
    scores = duel(TIC_TAC_TOE, *players, games=200)
    assert scores.count(1) > 1.5 * scores.count(0)


@pytest.mark.parametrize("game", [CHECKERS, CHESS], ids=lambda game: game.id)
def test_so_does_medium_in_the_large_games(game):
    players = (at_level(starter(game), level) for level in ("medium", "easy"))
    assert sum(duel(game, *players, games=12)) >= 9


def test_easy_chess_loses_to_a_player_who_looks_less_far_and_makes_no_slips():
    def careful(state, history, seed):
        return best_move(starter(CHESS), state, budget=300, seed=seed).action

    assert sum(duel(CHESS, at_level(starter(CHESS), "easy"), careful, games=8)) <= 2


def test_each_level_solves_more_than_the_one_below():
    counts = [solved(starter(TRIANGLE), level, games=scaled(30)) for level in LEVELS]
    assert counts == sorted(set(counts))
    assert counts[-1] == scaled(30)


def test_every_level_takes_a_win_in_one_and_above_easy_none_allows_one():
    for seed, state in enumerate(one_in(5, open_tic_tac_toe_states())):
        worths = {action: minimax(state, action) for action in TIC_TAC_TOE.actions(state)}
        for level in WEAKER:
            worth = worths[best_move(starter(TIC_TAC_TOE), state, level=level, seed=seed).action]
            assert (worth == 9) == (9 in worths.values())
            assert level == "easy" or worth > -8 or max(worths.values()) == -8


@pytest.mark.parametrize("level", WEAKER)
def test_in_chess_a_level_mates_takes_a_queen_and_varies_its_opening(level):
    def moves(state, **options):
        answers = (
            best_move(starter(CHESS), state, level=level, seed=n, **options) for n in range(30)
        )
        return {answer.action for answer in answers}

    assert moves(CHESS.replay(CHESS.opening, "f3 e5 g4"), budget=0) == {"d8h4"}
    assert moves(CHESS.replay(CHESS.opening, "e4 e5 Qh5 Nf6 a3"), budget=3000) == {"f6h5"}
    assert len(moves(CHESS.opening)) >= 4


@pytest.mark.parametrize("game", [CHECKERS, CHESS], ids=lambda game: game.id)
def test_a_weaker_level_searches_less_and_knows_the_value_of_its_move(game):
    answers = [best_move(starter(game), game.opening, level=level, seed=3) for level in LEVELS]
    assert [each.nodes for each in answers] == sorted({each.nodes for each in answers})
    assert all(each.chosen.exact and each.chosen in each.ranking for each in answers)
    assert best_move(starter(game), game.opening, level="hard", budget=500).nodes <= 500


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


@given(any_open, st.sampled_from(WEAKER))
def test_a_level_is_read_in_either_case_and_with_no_seed_takes_0(state, level):
    network = starter(TIC_TAC_TOE)
    assert best_move(network, state, level=level.upper()) == best_move(
        network, state, level=level, seed=0
    )


def test_an_unknown_level_lists_the_known_ones():
    with pytest.raises(InvalidRequest, match="easy, medium, hard, best"):
        best_move(starter(TIC_TAC_TOE), TIC_TAC_TOE.opening, level="expert")
