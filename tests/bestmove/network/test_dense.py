"""The search's own evaluator gives what ONNX Runtime does, or is not used."""

from contextlib import suppress
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import helper

from bestmove import best_move, load_network
from bestmove.errors import InvalidModel
from bestmove.games.built_in import GAMES
from bestmove.network import runtime
from bestmove.network.dense import Dense
from bestmove.network.layers import Activation, Layers, Output
from bestmove.network.runtime import Network, random_play
from bestmove.starters import starter
from tests.depth import scaled
from tests.onnx_models import build, nan_where
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE
from tests.processes import ROOT

STATES = {game: list(islice(random_play(game), 200, 600)) for game in GAMES}


def layered(widths, hidden="Relu", last="Tanh", seed=0, gemm=True):
    rng, nodes, tensors, value = np.random.default_rng(seed), [], {}, "x"
    for at, (inputs, outputs) in enumerate(pairwise([CHECKERS.features, *widths, 1])):
        weights = rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        tensors |= {f"w{at}": weights.T if gemm else weights}
        tensors |= {f"b{at}": rng.normal(0, 0.1, outputs).astype(np.float32)}
        if gemm:
            nodes += [helper.make_node("Gemm", [value, f"w{at}", f"b{at}"], [f"s{at}"], transB=1)]
        else:
            nodes += [helper.make_node("MatMul", [value, f"w{at}"], [f"p{at}"])]
            nodes += [helper.make_node("Add", [f"b{at}", f"p{at}"], [f"s{at}"])]
        value = "y" if at == len(widths) else f"a{at}"
        nodes += [helper.make_node(last if value == "y" else hidden, [f"s{at}"], [value])]
    return build(nodes, tensors, input_shape=["N", CHECKERS.features]).SerializeToString()


def assert_agrees(network):
    rows = network.game.encode(STATES[network.game])
    np.testing.assert_allclose(network.dense.evaluate(rows), network.on_runtime(rows), atol=2e-5)


@pytest.mark.parametrize("game", STATES, ids=lambda game: game.id)
def test_each_starter_runs_on_it(game):
    assert_agrees(load_network(game))


@settings(max_examples=scaled(30))
@given(
    st.lists(st.integers(1, 130), max_size=4),
    st.sampled_from(["Tanh", "Sigmoid", "Identity", "Relu"]),
    st.booleans(),
)
def test_layers_of_any_width_run_on_it(widths, last, gemm):
    assert_agrees(Network(CHECKERS, layered(widths, last=last, gemm=gemm)))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (layered([8], hidden="Tanh"), "tanh before the last layer"),
        (layered([8], hidden="Elu"), "the operator 'Elu'"),
        (layered([2049]), "wider than 2,048"),
        (nan_where(CHECKERS, 9), "the operator 'Sqrt'"),
    ],
    ids=["tanh", "elu", "too wide", "not finite"],
)
def test_any_other_model_is_searched_through_onnx_runtime(model, cause):
    network = Network(CHECKERS, model)
    assert (network.dense, cause in network.not_dense) == (None, True)
    assert best_move(network, CHECKERS.read("B:W18:B9,10"), budget=3000).nodes > 100


def test_layers_that_are_misread_are_not_used(monkeypatch):
    wrong = Layers([(np.ones((CHECKERS.features, 1)), np.zeros(1))])
    monkeypatch.setattr(runtime, "read_layers", lambda *arguments: wrong)
    assert Network(CHECKERS, layered([8])).dense is None


def test_a_processor_without_avx2_gives_the_same_bits_in_any_order_of_positions():
    rng, positions = np.random.default_rng(0), CHESS.encode(STATES[CHESS])
    layers = [
        (rng.normal(0, 0.1, size), rng.normal(0, 0.1, size[1]))
        for size in pairwise([768, 96, 70, 1])
    ]
    network = Layers(layers, [Activation(0.5, squared=True), Activation()], Output(True, 2, -1))
    fastest, baseline = (Dense(network, baseline=each) for each in (False, True))
    assert fastest.evaluate(positions).tolist() == baseline.evaluate(positions[::-1]).tolist()[::-1]


@settings(max_examples=scaled(100))
@given(st.data())
def test_a_damaged_graph_is_refused_or_searched(data):
    model = bytearray(layered([3, 2]))
    for _ in range(data.draw(st.integers(1, 3))):  # its nodes come first, and its shapes last
        model[data.draw(st.integers(-80, 330))] = data.draw(st.integers(0, 255))
    with suppress(InvalidModel):
        answer = best_move(Network(CHECKERS, bytes(model)), CHECKERS.opening, budget=100)
        assert answer.action in CHECKERS.actions(CHECKERS.opening)


def test_a_model_that_is_not_dense_has_a_smaller_default_budget():
    dense, other = (Network(CHECKERS, layered([8], hidden=kind)) for kind in ("Relu", "Elu"))
    assert best_move(other, CHECKERS.opening).nodes <= 10_000
    assert best_move(dense, CHECKERS.opening).nodes > 100_000
    assert best_move(other, CHECKERS.opening, budget=12_000).nodes > 10_000


@pytest.mark.parametrize("weights", [[1, 1e-33], [1, 1e-20, 1e-20]], ids=["weight", "product"])
def test_what_would_be_a_denormal_counts_as_nothing(weights):
    """The processor takes twenty times as long over one."""
    layers = [(np.full((CHECKERS.features, 1), weights[0]), np.zeros(1))]
    layers += [(np.full((1, 1), weight / 2), np.zeros(1)) for weight in weights[1:]]
    opening = CHECKERS.encode([CHECKERS.opening])
    assert Dense(Layers(layers, [Activation()] * len(layers))).evaluate(opening).tolist() == [0]


def test_the_kernel_needs_no_builtin_that_gcc_8_lacks():
    newer = ["__builtin_convertvector", "__builtin_shufflevector", "__has_builtin"]
    kernel = (ROOT / "bestmove/network/kernel.h").read_text()
    assert [name for name in newer if name in kernel] == []


@pytest.mark.parametrize("game", [SOLITAIRE, TIC_TAC_TOE], ids=lambda game: game.id)
def test_a_starters_values_depend_on_no_processor_batch_or_mirror_image(game):
    network, rows = load_network(game), game.encode(STATES[game])
    baseline = Dense(network.layers(starter(game).model), baseline=True)
    singly = [baseline.evaluate(row[None, game.row_symmetries[3]])[0] for row in rows]
    assert network.evaluate(STATES[game]).tolist() == singly


@given(st.floats(-800, 800, width=32))
def test_its_own_sigmoid_is_the_real_one(logit):
    layers = Layers([(np.zeros((1, 1)), np.array([logit]))], output=Output(sigmoid=True))
    [found] = Dense(layers).evaluate(np.zeros((1, 1), np.float32))
    assert found == pytest.approx(np.exp(-np.logaddexp(0, -logit)), rel=1e-11, abs=1e-300)
