import numpy as np
import pytest
import torch

from bestmove.grading.exams import questions
from bestmove.matches.baselines import Material
from bestmove.matches.uci import Line
from bestmove_training.learners import StoredRows
from bestmove_training.two_player import engine_labels
from bestmove_training.two_player.engine_games import Scored, scores_at_ends
from bestmove_training.two_player.engine_labels import target_logits
from tests.positions import CHESS as GAME
from tests.training.runs import finished, started

pytestmark = pytest.mark.usefixtures("stockfish")


def test_runs_share_the_stock_on_disk_and_its_labels_are_the_movers(monkeypatch, tmp_path):
    def lesson(seed):
        source = started(GAME, "supervised", games=6, stock=60).learner.source
        return source(np.random.default_rng(seed), 0)

    first, other = lesson(1), lesson(2)
    assert len(list(tmp_path.glob("cache/bestmove/labels/*/*.npz"))) == 2
    assert not np.array_equal(first.values, other.values)
    assert np.corrcoef(first.positions[:] @ GAME.material, first.values)[0, 1] > 0.6
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
    assert np.array_equal(first.values, lesson(1).values)  # labelled again
    monkeypatch.setattr(engine_labels, "play_games", None)
    assert np.array_equal(first.values, lesson(1).values)  # read


def test_a_label_is_lichesss_winning_chance_and_rises_as_a_lone_king_is_cornered():
    def chance(fen, centipawns):
        rows = StoredRows.of(GAME, GAME.encode([GAME.read(fen)])).stored
        [logit] = target_logits(GAME, Scored(rows, np.array([centipawns], np.int16), None, None))
        return 1 / (1 + np.exp(-logit))

    assert chance("startpos", 0) == 0.5
    assert chance("startpos", -300) == pytest.approx(0.249, abs=1e-3)
    central, edge, near = (
        chance(f"{board} w - -", 650)
        for board in ("8/8/8/4k3/8/8/8/KR6", "4k3/8/8/8/8/8/8/KR6", "4k3/8/4K3/8/8/8/8/1R6")
    )
    assert 0.95 < central < edge < near
    assert chance("4k3/8/4K3/8/8/8/8/1R6 b - -", -650) == pytest.approx(1 - near, abs=1e-6)


def test_a_few_games_teach_that_pieces_count():
    states = [question.state for question in questions(GAME)]
    learner = finished(started(GAME, "supervised", rounds=1, games=40, batch_size=128)).learner
    assert np.corrcoef(learner.evaluate(states), Material(GAME).evaluate(states))[0, 1] > 0.5


def test_a_line_that_stops_short_of_a_capture_gives_no_label():
    state = GAME.read("4k3/8/4p3/8/8/8/8/3QK3 w - -")
    lines = [Line(-50, ["d1d5"]), Line(-50, ["d1d5", "e6d5"]), Line(80, ["d1d4"])]
    ends = map(GAME.read, ("4k3/8/8/3p4/8/8/8/4K3 w - -", "4k3/8/4p3/8/3Q4/8/8/4K3 b - -"))
    rows = [GAME.searchable(end).packed_features(96) for end in ends]
    assert scores_at_ends(GAME, state, lines) == dict(zip(rows, (-50, -80), strict=True))


def test_training_adds_up_the_same_first_layer_and_gradient_as_a_plain_one():
    network = started(GAME, "supervised").learner.network
    positions = network.tensor(GAME.encode([question.state for question in questions(GAME)]))
    results = []
    for training in (True, False):
        outputs = network.train(training)(positions)
        results.append([outputs, *torch.autograd.grad(outputs.sum(), [*network.parameters()])])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
