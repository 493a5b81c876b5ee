from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bestmove_training.solitaire.arrays import BoardArrays
from tests.positions import SOLITAIRE as GAME
from tests.positions import any_pegs, each_board

arrays = cache(BoardArrays)
PEGS = arrays(GAME)


@each_board
@given(data=st.data())
def test_the_arrays_agree_with_the_plain_rules(game, data):
    states = data.draw(st.lists(st.integers(1, 2 ** len(game.cells) - 1), min_size=1, max_size=8))
    pegs, boards = arrays(game), np.array(states, np.uint64)
    assert list(zip(*pegs.children(boards), strict=True)) == [
        (index, game.apply(state, action))
        for index, state in enumerate(states)
        for action in game.actions(state)
    ]
    assert pegs.stuck(boards).tolist() == [game.outcome(state) is not None for state in states]
    assert pegs.canonical(boards).tolist() == [game.canonical(state) for state in states]
    assert pegs.encode(boards).tolist() == [game.board(state) for state in states]


@given(any_pegs)
def test_parents_undo_a_jump(state):
    for child in PEGS.children(np.array([state], np.uint64))[1]:
        assert state in PEGS.parents(np.array([child], np.uint64))[1]
    for parent in PEGS.parents(np.array([state], np.uint64))[1]:
        assert state in PEGS.children(np.array([parent], np.uint64))[1]
