"""What every game owes the rest of the program. A new game is tested here once it is registered."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import find_game
from bestmove.errors import UnknownGame
from bestmove.games import GAMES
from bestmove.games.drawing import draw


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
@settings(max_examples=20)
@given(rng=st.randoms())
def test_a_random_game_keeps_the_interface(game, rng):
    state = game.opening
    while True:
        actions, encoded = game.actions(state), game.encode([state])
        assert actions == sorted(set(actions))
        assert game.position(game.read(game.write(state))) == game.position(state)
        assert (encoded.shape, encoded.dtype) == ((1, game.features), np.float32)
        assert len(game.board(state)) == len(game.cells)
        assert set(game.board(state)) <= game.glyphs.keys()
        assert len(game.actions(game.canonical(state))) == len(actions)
        images = [encoded[0, list(order)].tolist() for order in game.symmetries]
        assert game.encode([game.canonical(state)])[0].tolist() in (images or encoded.tolist())
        if not actions:
            break
        assert (game.outcome(state), game.reward(state)) == (None, 0)
        assert game.player(state) in (game.players or [None])
        action = rng.choice(actions)
        assert game.step(state, game.name(state, action)) == game.apply(state, action)
        state = game.step(state, action)
    assert game.outcome(state) in (*game.players, "draw", "solved", "stuck")
    assert game.player(state) is None


@pytest.mark.parametrize(
    ("typed", "game_id"),
    [
        ("TicTacToe", "tic-tac-toe"),
        (" tic_tac toe ", "tic-tac-toe"),
        ("Peg Solitaire", "solitaire"),
    ],
)
def test_an_id_is_read_without_regard_to_case_or_separators(typed, game_id):
    assert find_game(typed).id == game_id


def test_an_unknown_game_lists_the_known_ones():
    with pytest.raises(UnknownGame, match=r"no game 'go'.* solitaire, tic-tac-toe"):
        find_game("go")


def test_a_drawing_has_coordinates_and_brackets_the_marked_cells():
    game = find_game("tic-tac-toe")
    assert draw(game, game.read("xx.oo...."), marked=[2]).splitlines() == [
        "    a  b  c",
        " 1  x  x [.]",
        " 2  o  o  .",
        " 3  .  .  .",
    ]
