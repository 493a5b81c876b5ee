"""Models as frameworks really export them give those frameworks' own outputs."""

import json
from itertools import islice
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
import torch
from skl2onnx import to_onnx
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from torch import nn

from bestmove import load_network
from bestmove.errors import InvalidModel, TooLarge
from bestmove.games.interface.looks import Cell
from bestmove.grading.contract import check
from bestmove.loading import MAX_MODEL_BYTES, read_model
from bestmove.network.inputs import read_input
from bestmove.network.runtime import Network, random_play
from tests.positions import CHECKERS, CHESS, SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import ROOT

pytestmark = pytest.mark.filterwarnings("ignore")
KERAS = ROOT / "tests/data/keras"


class Net(nn.Module):
    def __init__(self, inputs, finish=lambda value, policy: value, width=8):
        super().__init__()
        torch.manual_seed(0)
        self.body, self.finish = nn.Linear(inputs, width), finish
        self.value, self.policy = nn.Linear(width, 1), nn.Linear(width, 9)

    def forward(self, x):
        hidden = self.body(x.flatten(1).to(self.body.weight.dtype)).relu()
        return self.finish(self.value(hidden).tanh(), self.policy(hidden))


def states(game, count=5):
    return list(islice(random_play(game), count))


def exported(path, net, sample, *, free=True, dynamo=False, **options):
    if free and dynamo:
        options["dynamic_shapes"] = ({0: "N"},)
    elif free:
        options |= {"input_names": ["x"], "dynamic_axes": {"x": {0: "N"}}}
    torch.onnx.export(net.eval(), (sample,), path, dynamo=dynamo, verbose=False, **options)
    return path


def flat(game=GAME, dtype=torch.float32):
    return torch.from_numpy(game.encode(states(game))).to(dtype)


def assert_agrees(network, values, tolerance=1e-6):
    expected = torch.as_tensor(values).detach().double().flatten().tolist()
    for count in (1, len(expected)):
        found = network.evaluate(states(network.game, count))
        assert found.tolist() == pytest.approx(expected[:count], abs=tolerance)


def test_what_torch_exports_by_default_has_a_side_file_and_a_batch_of_one(tmp_path):
    net, boards = Net(18, lambda v, p: (p, v.squeeze()), width=64), flat().view(-1, 2, 3, 3)
    path = exported(tmp_path / "net.onnx", net, boards[:1], free=False, dynamo=True)
    side = tmp_path / "net.onnx.data"
    with pytest.raises(InvalidModel, match="models push"):
        check(GAME, path.read_bytes())
    assert_agrees(check(GAME, read_model(path)), net(boards)[1])

    for damaged, cause in [
        (side.read_bytes()[:100], "cut off"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS pointer"),
    ]:
        side.write_bytes(damaged)
        with pytest.raises(InvalidModel, match=cause):
            read_model(path)
    elsewhere = side.rename(tmp_path / "elsewhere")
    for link in (side.symlink_to, side.hardlink_to):
        link(elsewhere)
        with pytest.raises(InvalidModel, match="is a link"):
            read_model(path)
        side.unlink()
    with pytest.raises(InvalidModel, match=r"'net\.onnx\.data', which is not beside it"):
        read_model(path)


@pytest.mark.parametrize("location", [".env", "../secret", "/etc/hostname", "huge"])
def test_a_side_file_that_is_hidden_elsewhere_or_too_large_is_not_read(tmp_path, location):
    (tmp_path / "models").mkdir()
    proto = onnx.load(path := exported(tmp_path / "models/net.onnx", Net(18), flat()))
    for name, size in (("models/.env", 4096), ("secret", 4096), ("models/huge", MAX_MODEL_BYTES)):
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    tensor = proto.graph.initializer[0]
    onnx.external_data_helper.set_external_data(tensor, location)
    tensor.ClearField("raw_data")
    path.write_bytes(proto.SerializeToString())
    with pytest.raises((InvalidModel, TooLarge), match=r"not hidden|with its side files"):
        read_model(path)


@pytest.mark.parametrize("batch", [None, 1, 3])
@pytest.mark.parametrize("finish", [lambda v, p: v.squeeze(), lambda v, p: (p, p.argmax(1), v)])
def test_a_fixed_batch_a_squeezed_output_and_other_heads(tmp_path, batch, finish):
    path = exported(tmp_path / "net.onnx", Net(18, finish), flat()[:batch], free=not batch)
    assert_agrees(Network(GAME, read_model(path)), Net(18)(flat()))


@pytest.mark.parametrize("kind", ["float16", "float64", "int64", "int8", "uint8", "bool"])
def test_an_input_of_any_type(tmp_path, kind):
    net, rows = Net(18), flat(dtype=getattr(torch, kind))
    net = net.to(rows.dtype) if rows.is_floating_point() else net
    network = load_network(GAME, exported(tmp_path / "net.onnx", net, rows))
    assert_agrees(network, net(rows), 2e-3 if kind == "float16" else 1e-6)


def on_grid(game):
    """Planes over the whole grid, drawn cell by cell."""
    rows, side = flat(game).view(5, -1, len(game.cells)), game.cells[-1].row + 1
    grid = torch.zeros(5, rows.shape[1], side, side)
    for at, cell in enumerate(game.cells):
        grid[:, :, cell.row, cell.column] = rows[:, :, at]
    return grid


@pytest.mark.parametrize("game", [GAME, SOLITAIRE, CHECKERS, CHESS], ids=lambda game: game.id)
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 3, 1)], ids=["first", "last"])
def test_an_input_shaped_like_the_board(tmp_path, game, order):
    boards = on_grid(game).permute(order)
    net = Net(boards[0].numel(), lambda v, p: (v, p))
    network = Network(game, read_model(exported(tmp_path / "net.onnx", net, boards)))
    assert_agrees(network, net(boards)[0])
    assert network.dense


def test_an_ambiguous_layout_names_what_settles_it():
    cells = [Cell.at(row, column) for row in range(2) for column in range(2)]
    game = SimpleNamespace(id="tiny", features=8, cells=cells)
    inputs = [SimpleNamespace(name="x", type="tensor(float)", shape=["N", 2, 2, 2])]
    with pytest.raises(InvalidModel, match=r"ambiguous.*`bestmove\.layout`.*channels_last"):
        read_input(game, inputs, None)
    fed = read_input(game, inputs, "channels_last").feed(np.arange(8.0)[None])["x"]
    assert fed[0, 0, 1].tolist() == [1, 5]


def test_an_ambiguous_head_names_what_settles_it(tmp_path):
    net, path = Net(18, lambda v, p: (-v, v)), tmp_path / "net.onnx"
    proto = onnx.load(exported(path, net, flat(), output_names=["risk", "worth"]))
    with pytest.raises(InvalidModel, match=r"'risk' and 'worth'.*`value`.*`bestmove\.output`"):
        Network(GAME, proto.SerializeToString())
    proto.metadata_props.add(key="bestmove.output", value="worth")
    assert_agrees(Network(GAME, proto.SerializeToString()), net(flat())[1])
    exported(path, net, flat(), output_names=["risk", "value_head"])
    assert_agrees(Network(GAME, read_model(path)), net(flat())[1])


@pytest.mark.parametrize("name", ["dense", "two_heads"])
def test_keras(name):
    outputs = json.loads((KERAS / "outputs.json").read_text())[name]
    found = load_network(GAME, KERAS / f"{name}.onnx").evaluate([*map(GAME.read, outputs)])
    assert found.tolist() == pytest.approx(list(outputs.values()), abs=1e-6)


@pytest.mark.parametrize("kind", ["float64", "int64"])
@pytest.mark.parametrize(
    "model", [DecisionTreeRegressor(), MLPRegressor(hidden_layer_sizes=[4], max_iter=2)]
)
def test_scikit_learn(model, kind):
    rows = flat().numpy().astype(kind)
    model.fit(rows, np.linspace(-1, 1, len(rows)))
    assert_agrees(check(GAME, to_onnx(model, rows[:1]).SerializeToString()), model.predict(rows))


def test_a_classifiers_label_is_not_taken_for_a_value():
    model = DecisionTreeClassifier().fit(rows := flat().numpy(), [0, 1, 2, 1, 0])
    with pytest.raises(InvalidModel, match="Export a regressor"):
        check(GAME, to_onnx(model, rows[:1]).SerializeToString())
