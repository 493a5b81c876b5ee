"""What people build in torch runs on the dense evaluator, and gives torch's own outputs."""

import warnings
from io import BytesIO
from itertools import islice

import numpy as np
import pytest
import torch
from torch import nn

from bestmove.network.runtime import Network, random_play
from tests.positions import CHECKERS as GAME

STATES = list(islice(random_play(GAME), 200, 500))
ACTIVATIONS = {
    "maximum": lambda x: torch.maximum(x, torch.tensor(0.0)),
    "clamp from below": lambda x: x.clamp(min=0),
    "maximum with zeros": lambda x: torch.maximum(x, torch.zeros_like(x)),
    "clamp from above": lambda x: x.clamp(max=0.3),
    "clipped": lambda x: x.clamp(0, 1),
    "relu6": nn.functional.relu6,
    "hardtanh": nn.functional.hardtanh,
    "relu, then minimum": lambda x: torch.minimum(x.relu(), torch.tensor(0.7)),
    "squared clipped": lambda x: x.clamp(0, 1) ** 2,
    "squared by a product": lambda x: (clipped := x.clamp(0, 1)) * clipped,
    "squared relu": lambda x: x.relu().square() / 8,
}
ENDINGS = {
    "slice": lambda x: x[:, 1:2].tanh(),
    "index": lambda x: x[:, -1].tanh(),
    "index after tanh": lambda x: x.tanh()[..., 1],
    "slice and squeeze": lambda x: x[:, :1].squeeze(-1),
    "clamp": lambda x: x[:, 2:].clamp(-0.2, 0.1),
    "split": lambda x: x.split([2, 1], dim=1)[1].tanh(),
    "clamp after tanh": lambda x: -2 * x[:, 0].tanh().clamp(-0.1, 0.2) + 0.1,
}


class Model(nn.Module):
    def __init__(self, activation, ending):
        super().__init__()
        torch.manual_seed(0)
        self.activation, self.ending = activation, ending
        self.first = nn.Sequential(nn.Linear(GAME.features, 70), nn.BatchNorm1d(70))
        self.second = nn.Sequential(nn.BatchNorm1d(70), nn.Dropout(0.1), nn.Linear(70, 20))
        self.last = nn.Linear(20, 3)

    def forward(self, x):
        return self.ending(self.last(self.activation(self.second(self.activation(self.first(x))))))


def assert_dense(model, **options):
    rows = torch.from_numpy(GAME.encode(STATES))
    for _ in range(30):  # for the batch statistics
        model(rows)
    with warnings.catch_warnings(action="ignore"):
        file, axes = BytesIO(), {"x": {0: "N"}}
        options = {"dynamo": False} | options
        torch.onnx.export(
            model.eval(), (rows,), file, input_names=["x"], dynamic_axes=axes, **options
        )
    network = Network(GAME, file.getvalue())
    assert network.not_dense is None
    expected = model(rows).detach().numpy().ravel()
    assert len(set(expected)) > 10
    np.testing.assert_allclose(network.dense.evaluate(GAME.encode(STATES)), expected, atol=2e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_batch_normalisation_with_each_activation(activation):
    assert_dense(Model(ACTIVATIONS[activation], ENDINGS["slice"]))


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_way_to_end(ending):
    assert_dense(Model(torch.relu, ENDINGS[ending]))


def test_an_old_opset_whose_bounds_are_attributes():
    assert_dense(Model(ACTIVATIONS["clipped"], ENDINGS["clamp after tanh"]), opset_version=10)
