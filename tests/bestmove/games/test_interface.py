"""What every game owes the rest of the program. A new game is tested here once it is registered."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import check_game, find_game
from bestmove.errors import UnknownGame
from bestmove.games.built_in import GAMES
from bestmove.games.interface.looks import draw
from tests.depth import scaled


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_built_in_game_passes_the_suite_that_authors_run(game):
    check_game(game, games=5)


@pytest.mark.parametrize(
    "game", [game for game in GAMES if game.row_symmetries], ids=lambda game: game.id
)
@settings(max_examples=scaled(10))
@given(rng=st.randoms())
def test_a_canonical_state_is_a_mirror_image(game, rng):
    state = game.opening
    while actions := game.actions(state):
        assert len(game.actions(game.canonical(state))) == len(actions)
        images = [game.encode([state])[0, list(order)].tolist() for order in game.row_symmetries]
        assert game.encode([game.canonical(state)])[0].tolist() in images
        state = game.apply(state, rng.choice(actions))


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
