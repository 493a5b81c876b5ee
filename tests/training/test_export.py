import sys
from dataclasses import replace

import pytest
import torch

from bestmove.contract import check
from bestmove.errors import InvalidModel
from bestmove.games import GAMES
from bestmove_training.export import compare, export
from bestmove_training.loop import train
from bestmove_training.networks import ValueNetwork
from bestmove_training.settings import DEFAULTS, method_for
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_seed_decides_the_file_which_keeps_the_contract_and_holds_no_path(game):
    settings = replace(DEFAULTS[method_for(game)], hidden=(8,), rounds=2)
    first, again, other = (export(game, train(game, settings, seed, print)) for seed in (1, 1, 2))
    assert first == again != other
    assert b".py" not in first
    assert check(game, first).game is game


def test_training_leaves_the_processors_arithmetic_as_it_was():
    train(TIC_TAC_TOE, replace(DEFAULTS["supervised"], rounds=1), 0, print)
    assert sys.float_info.min / 2 > 0


def test_a_file_that_differs_from_torch_is_refused():
    with pytest.raises(InvalidModel, match="differs from the torch network"):
        compare(TIC_TAC_TOE, ValueNetwork(18, [4], lowest=-1), untrained(TIC_TAC_TOE))


def test_a_network_that_has_diverged_is_not_exported():
    network = ValueNetwork(18, [4], lowest=-1).eval()
    torch.nn.init.constant_(network.logit[-1].bias, torch.nan)
    with pytest.raises(InvalidModel, match="diverged"):
        export(TIC_TAC_TOE, network)
