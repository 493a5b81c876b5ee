import sys

import numpy as np
import pytest

from bestmove.grading.exams import questions
from tests.oracles import minimax, solvable
from tests.positions import CHECKERS, CHESS, TIC_TAC_TOE, TRIANGLE, open_tic_tac_toe_states


def test_tic_tac_toe_gives_every_open_position_with_its_minimax_value(bestmove, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "4,520 by 18" in bestmove("dataset", "tic-tac-toe", "--out", "all.npz").stdout
    saved = np.load("all.npz")
    values = dict(zip(map(tuple, saved["positions"]), saved["values"], strict=True))
    for state in open_tic_tac_toe_states():
        best = max(minimax(state, action) for action in TIC_TAC_TOE.actions(state))
        assert np.sign(values[tuple(TIC_TAC_TOE.encode([state])[0])]) == np.sign(best)


def test_solitaire_gives_a_seeded_sample_with_true_labels_and_none_of_the_exam(bestmove):
    def sample(seed):
        bestmove("dataset", TRIANGLE.id, "--out", "s.npz", "--positions", "500", "--seed", seed)
        with np.load("s.npz") as saved:
            return [TRIANGLE.read(row) for row in saved["positions"]], saved["values"].tolist()

    states, values = sample("1")
    assert (states, values) == sample("1") != sample("2")
    assert (len(set(states)), set(values)) == (500, {0, 1})
    assert values == [solvable(state, TRIANGLE) for state in states]
    exam = {TRIANGLE.canonical(question.state) for question in questions(TRIANGLE)}
    assert not exam & set(map(TRIANGLE.canonical, states))


@pytest.mark.parametrize("game", [CHECKERS, CHESS], ids=lambda game: game.id)
def test_a_large_game_gives_the_starters_estimates(bestmove, game):
    bestmove("dataset", game.id, "--out", "some.npz", "--positions", "400")
    with np.load("some.npz") as saved:
        assert saved["positions"].shape == (400, game.features)
        assert np.corrcoef(saved["positions"] @ game.material, saved["values"])[0, 1] > 0.5
