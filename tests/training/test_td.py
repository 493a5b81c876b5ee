from itertools import islice

import numpy as np
import pytest
import torch

from bestmove.grading.exams import questions
from bestmove_training.networks import ValueNetwork
from bestmove_training.td import NEAR_MISS, SelfPlay, back_up
from tests.positions import SOLITAIRE as GAME
from tests.positions import pegs


@pytest.fixture
def self_play():
    torch.manual_seed(0)
    return SelfPlay(GAME, ValueNetwork(33, [8], lowest=0), np.random.default_rng(0))


def test_a_game_that_is_played_out_teaches_its_real_result(self_play):
    solvable, one_peg_off, two_pegs_left = (
        pegs("d2", "c3", "b3"),
        pegs("c1", "d1"),
        pegs("c1", "d1", "a5"),
    )
    targets = back_up(list(self_play.play(np.array([solvable, one_peg_off, two_pegs_left]))))
    assert targets[0].tolist() == pytest.approx([1, NEAR_MISS, NEAR_MISS / 2])


def test_no_exam_position_or_mirror_image_of_one_is_taught(self_play, monkeypatch):
    exam = {GAME.canonical(question.state) for question in questions(GAME)}
    # Start one jump before exam positions, so that play is sure to run into them.
    _, starts = self_play.pegs.parents(np.array(sorted(exam)[::50]))
    monkeypatch.setattr(self_play, "starts", lambda: starts)
    assert exam & {board for ply in self_play.play(starts) for board in ply.boards.tolist()}
    for lesson in islice(self_play.lessons(), 2):
        assert not exam & {GAME.canonical(GAME.read(row)) for row in lesson.positions.tolist()}
