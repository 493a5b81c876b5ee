import numpy as np
import pytest

from bestmove.matches.play import PlayedGame
from bestmove_training.two_player import q_table
from bestmove_training.two_player.q_table import QLearning
from tests.positions import CHESS, TIC_TAC_TOE


def test_where_positions_recur_it_learns_and_a_winning_move_tends_to_one():
    table = q_table.QTable(TIC_TAC_TOE, QLearning(rounds=1, games=6000, learning_rate=0.5))
    assert table.learn(np.random.default_rng(0), 0.5).figures["rating"] >= 200
    assert max(max(worths.values()) for worths in table.worths.values()) == pytest.approx(
        1, abs=0.01
    )


def test_in_chess_it_keeps_one_entry_for_each_mate_and_nothing_for_a_draw():
    table = q_table.QTable(CHESS, QLearning(rounds=1, games=20, learning_rate=0.1))
    figures = table.learn(np.random.default_rng(0), 0.5).figures
    assert 0 < figures["entries"] == round(20 * (1 - figures["draws"]))
    for fen, worths in table.worths.items():
        [(action, worth)] = worths.items()
        assert (CHESS.name(CHESS.read(fen), action)[-1], worth) == ("#", 0.1)


def test_a_draw_counts_for_neither_side(monkeypatch):
    scores = iter([1, 1, 1, 0] + [0.5] * 6)
    monkeypatch.setattr(q_table, "play_game", lambda *_: PlayedGame(["e2e4"], next(scores)))
    assert q_table.rating(CHESS, None, 0) == {"rating": pytest.approx(80), "rated_plies": 1}
