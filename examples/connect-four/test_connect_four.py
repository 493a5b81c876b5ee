from bestmove import check_game
from connect_four import ConnectFour

GAME = ConnectFour()


def test_it_keeps_bestmoves_contract():
    check_game(GAME)


def test_four_in_a_column_win():
    assert GAME.outcome(GAME.replay(GAME.opening, "a b a b a b a")) == "red"
