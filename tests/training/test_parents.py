from itertools import islice

import pytest

from bestmove import load_network
from bestmove.errors import InvalidModel
from bestmove.network.runtime import random_play
from bestmove.starters import starter
from bestmove_training.parents import read_parent
from tests.onnx_models import untrained
from tests.positions import CHECKERS, CHESS, TIC_TAC_TOE, TRIANGLE


@pytest.mark.parametrize("game", [TIC_TAC_TOE, TRIANGLE, CHECKERS, CHESS], ids=lambda game: game.id)
def test_a_starter_is_read_back_with_its_shape_and_its_outputs(game):
    shipped, states = starter(game), list(islice(random_play(game), 50))
    network = read_parent(game, shipped.model)
    assert list(network.hidden) == shipped.card["hyperparameters"]["hidden"]
    assert network.evaluate(states) == pytest.approx(load_network(game).evaluate(states), abs=1e-4)


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(InvalidModel, match="cannot start from this model"):
        read_parent(TIC_TAC_TOE, untrained(TIC_TAC_TOE))
