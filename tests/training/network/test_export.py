import numpy as np
import pytest
import torch

from bestmove.errors import InvalidModel
from bestmove.games.built_in import GAMES
from bestmove.grading.contract import check
from bestmove_training.network.export import compare, export
from bestmove_training.network.model import ValueNetwork
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_file_keeps_the_contract_holds_no_path_and_rates_mirror_images_alike(game):
    model = export(ValueNetwork(game, [8]))
    assert b".py" not in model
    states = [game.opening]
    while actions := game.actions(states[-1]):
        states.append(game.apply(states[-1], actions[len(actions) // 2]))
    network = check(game, model)
    values = network.evaluate(states)
    assert np.ptp(values) > 1e-3
    assert network.evaluate(list(map(game.canonical, states))) == pytest.approx(values, abs=1e-6)


def test_a_file_that_differs_from_torch_is_refused():
    with pytest.raises(InvalidModel, match="differs from the torch network"):
        compare(ValueNetwork(TIC_TAC_TOE, [4]), untrained(TIC_TAC_TOE))


def test_a_network_that_has_diverged_is_not_exported():
    network = ValueNetwork(TIC_TAC_TOE, [4])
    torch.nn.init.constant_(network.layers[-1].bias, torch.nan)
    with pytest.raises(InvalidModel, match="diverged"):
        export(network)
