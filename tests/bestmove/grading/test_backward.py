from itertools import islice

import pytest

from bestmove.grading.exams import questions
from bestmove.grading.making.backward import SEED, sample
from tests.oracles import solvable
from tests.positions import BOARDS, TRIANGLE


@pytest.mark.parametrize("game", BOARDS[1:], ids=lambda game: game.id)
def test_a_shipped_exam_is_what_its_seed_gives(game):
    shipped = [(each.state, *each.right) for each in questions(game)]
    assert shipped == list(islice(sample(game, SEED), 400))
    assert len({game.canonical(each.state) for each in questions(game) if each.right}) == 400


def test_the_action_beside_a_position_keeps_a_solution():
    for question in questions(TRIANGLE):
        [action] = question.right
        assert solvable(TRIANGLE.step(question.state, action), TRIANGLE)
