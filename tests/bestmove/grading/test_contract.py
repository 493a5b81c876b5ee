import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper

from bestmove.errors import InvalidModel, TooLarge
from bestmove.grading.contract import check
from bestmove.loading import MAX_MODEL_BYTES, read_model
from tests.onnx_models import build, linear, linear_proto, nan_where, untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME

ONES = np.ones(18)


def externalise(tensor):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")


def with_external_data():
    proto = linear_proto(ONES)
    externalise(proto.graph.initializer[0])
    return proto


def with_external_data_in_a_subgraph():
    branch = with_external_data().graph
    branch.ClearField("input")
    node = helper.make_node("If", ["yes"], ["y"], then_branch=branch, else_branch=branch)
    return build([node], {"yes": True}, input_shape=["N", 18])


def with_two_outputs():
    proto = linear_proto(ONES)
    proto.graph.output.append(helper.make_tensor_value_info("p", TensorProto.FLOAT, None))
    return proto


def one_node(operator, *inputs, tensors=None, dtype=TensorProto.FLOAT, **attributes):
    node = helper.make_node(operator, ["x", *inputs], ["y"], **attributes)
    return build([node], tensors or {}, input_shape=["N", 18], dtype=dtype)


def followed_by(operator, **attributes):
    proto = linear_proto(np.arange(18))
    proto.graph.node.append(helper.make_node(operator, ["y"], ["z"], **attributes))
    proto.graph.output[0].name = "z"
    return proto


REFUSED = {
    "noise": (followed_by("RandomUniformLike"), "different outputs"),
    "seeded noise": (followed_by("RandomNormalLike", seed=1.0), "different outputs"),
    "batch statistics": (followed_by("Softmax", axis=0), "different outputs"),
    "empty": (b"", "not a whole ONNX file"),
    "text": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    "another game's": (untrained(SOLITAIRE), r"\[N, 18\]; this one takes \[N, 33\]"),
    "batch fixed inside": (one_node("Reshape", "s", tensors={"s": [18]}), "batch of 1"),
    "two columns": (linear(np.ones((18, 2))), r"\[N, 1\] or \[N\].* gives \[1, 2\]"),
    "one value a batch": (one_node("ReduceSum"), r"batch of 1024 gives \[1, 1\]"),
    "two outputs": (with_two_outputs(), "ambiguous"),
    "strings": (one_node("Identity", dtype=TensorProto.STRING), "tensor of numbers"),
    "NaN": (linear(ONES, np.nan), "is NaN"),
    "NaN at times": (nan_where(GAME, feature=8), "is NaN for the position"),
    "infinite": (linear(ONES, np.inf), "is infinite"),
    "external data": (with_external_data(), "external data"),
    "external data in a subgraph": (with_external_data_in_a_subgraph(), "external data"),
    "custom operator": (one_node("Gelu", domain="com.microsoft"), "custom domain"),
    "bfloat16": (one_node("Tanh", dtype=TensorProto.BFLOAT16), "in float32"),
    "too new an opset": (linear(ONES, opsets={"": 99}), "with opset 18.*Opset 99"),
}


@pytest.mark.parametrize(("model", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_model_that_breaks_the_contract_is_refused_with_the_cause(model, cause):
    with pytest.raises(InvalidModel, match=cause):
        check(GAME, model if isinstance(model, bytes) else model.SerializeToString())


def test_a_dynamically_quantised_model_is_told_so():
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["p"]),
        helper.make_node("DynamicQuantizeLinear", ["p"], ["q", "scale", "zero"]),
        helper.make_node("DequantizeLinear", ["q", "scale", "zero"], ["rounded"]),
        helper.make_node("Sin", ["rounded"], ["y"]),
    ]
    weights = np.random.default_rng(0).normal(0, 30, (18, 1)).astype(np.float32)
    model = build(nodes, {"w": weights}, input_shape=["N", 18]).SerializeToString()
    with pytest.raises(InvalidModel, match="Dynamic quantisation"):
        check(GAME, model)


def test_a_file_cut_off_anywhere_is_refused():
    model = untrained(GAME)
    for length in range(len(model)):
        with pytest.raises(InvalidModel, match="cut off"):
            check(GAME, model[:length])


@given(st.data())
def test_a_damaged_file_is_refused_or_else_works(data):
    model = bytearray(untrained(GAME))
    model[data.draw(st.integers(0, len(model) - 1))] = data.draw(st.integers(0, 255))
    try:
        network = check(GAME, bytes(model))
    except InvalidModel:
        return
    assert np.isfinite(network.evaluate([GAME.opening])).all()


def test_a_flat_output_and_weights_listed_as_inputs_are_accepted():
    proto = one_node("MatMul", "w", tensors={"w": np.arange(18, dtype=np.float32)})
    proto.graph.input.insert(0, helper.make_tensor_value_info("w", TensorProto.FLOAT, [18]))
    network = check(GAME, proto.SerializeToString())
    assert network.evaluate([GAME.read("x...o....")]).tolist() == [0 + 9 + 4]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(MAX_MODEL_BYTES + 1)
    with pytest.raises(TooLarge, match="64 MiB"):
        read_model(tmp_path / "huge.onnx")
