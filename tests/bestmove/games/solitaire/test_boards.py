from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import find_game
from tests.oracles import solvable
from tests.positions import BOARDS, PUBLISHED, SOLITAIRE, TRIANGLE, each_board, endgames, pegs


@each_board
def test_a_board_has_its_published_shape_start_and_goal(game):
    published = PUBLISHED["boards"][game.id]
    assert [(cell.row, cell.column) for cell in game.cells] == [
        (row, column)
        for row, holes in enumerate(published["shape"])
        for column, hole in enumerate(holes)
        if hole == "o"
    ]
    assert (len(game.cells), len(game.jumps)) == (published["holes"], published["jumps"])
    assert game.cells[game.board(game.opening).index(0)].name == published["empty_at_start"]
    for cell in game.cells:
        solved = game.outcome(pegs(cell.name, game=game)) == "solved"
        assert solved == (published["last_peg"] in ("anywhere", cell.name))


@pytest.mark.parametrize("game", BOARDS[:5], ids=lambda game: game.id)
def test_the_published_solution_solves_and_is_never_called_hopeless(game):
    state = game.opening
    for action in PUBLISHED["boards"][game.id]["a_solution"]:
        assert not game.hopeless(state)
        state = game.step(state, action)
    assert (game.outcome(state), game.reward(state)) == ("solved", 0)


def test_the_triangle_has_29760_solutions():
    @cache
    def solutions(state):
        after = (TRIANGLE.apply(state, action) for action in TRIANGLE.actions(state))
        return (TRIANGLE.outcome(state) == "solved") + sum(map(solutions, after))

    assert solutions(TRIANGLE.opening) == 29_760


def test_the_triangles_jumps_go_up_down_left_right_and_then_along_the_diagonal():
    names = [TRIANGLE.name(0, action) for action in range(36)]
    assert [name for name in names if name.startswith("c3")] == ["c3-c5", "c3-a3", "c3-a1", "c3-e5"]


def test_the_boards_have_the_symmetries_of_their_shapes():
    assert [len(set(game.row_symmetries)) for game in BOARDS] == [8, 8, 8, 2, 8, 6]


@pytest.mark.parametrize(
    ("game_id", "cells", "reward"),
    [
        ("solitaire-french", ["c1", "d4", "g5"], -2),
        ("solitaire-triangle", ["a1", "e5"], -1),
        ("solitaire-wiegleb", ["e5", "d1"], -5),
        ("solitaire-asymmetric", ["h4"], -5),
    ],
)
def test_a_reward_counts_distances_from_the_goal_or_else_pegs(game_id, cells, reward):
    game = find_game(game_id)
    assert game.reward(pegs(*cells, game=game)) == reward


@each_board
@given(data=st.data())
def test_a_position_that_has_a_solution_is_never_hopeless(game, data):
    state = data.draw(endgames(game))
    assert not (game.hopeless(state) and solvable(state, game))
    for before, action in game.earlier(state):
        assert game.step(before, action) == state


def test_no_triangle_position_at_all_is_wrongly_called_hopeless():
    hopeless = list(filter(TRIANGLE.hopeless, range(1, 2**15)))
    assert len(hopeless) >= 2**15 // 4 - 1  # one class in four has no hole to end in
    assert not any(solvable(state, TRIANGLE) for state in hopeless)


def test_classes_and_pagodas_each_prove_a_known_loss():
    french = find_game("solitaire-french")
    assert french.hopeless(french.read("1" * 18 + "0" + "1" * 18))  # its centre start has no end
    # These are of the centre's class, but the centre is out of their reach.
    assert SOLITAIRE.hopeless(pegs("d1"))
    assert SOLITAIRE.hopeless(pegs("c1", "e1"))
