import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bestmove_training.peg_arrays import PegArrays
from tests.positions import SOLITAIRE as GAME
from tests.positions import any_pegs

PEGS = PegArrays(GAME)


@given(st.lists(any_pegs, min_size=1, max_size=8))
def test_the_arrays_agree_with_the_plain_rules(states):
    boards = np.array(states)
    assert list(zip(*PEGS.children(boards), strict=True)) == [
        (index, GAME.apply(state, action))
        for index, state in enumerate(states)
        for action in GAME.actions(state)
    ]
    assert PEGS.stuck(boards).tolist() == [GAME.outcome(state) is not None for state in states]
    assert PEGS.canonical(boards).tolist() == [GAME.canonical(state) for state in states]


@given(any_pegs)
def test_parents_undo_a_jump(state):
    for child in PEGS.children(np.array([state]))[1]:
        assert state in PEGS.parents(np.array([child]))[1]
    for parent in PEGS.parents(np.array([state]))[1]:
        assert state in PEGS.children(np.array([parent]))[1]
