"""Small ONNX files built by hand, as another tool might write them."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from bestmove.starters import starter
from tests.positions import TIC_TAC_TOE


def build(nodes, tensors, *, input_shape, output_shape=None, dtype=TensorProto.FLOAT, opsets=None):
    """A model from the input `x` to the output `y`."""
    graph = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info("x", dtype, input_shape)],
        [helper.make_tensor_value_info("y", dtype, output_shape)],
        [numpy_helper.from_array(np.asarray(array), name) for name, array in tensors.items()],
    )
    imports = [helper.make_opsetid(*each) for each in (opsets or {"": 18}).items()]
    return helper.make_model(graph, opset_imports=imports, ir_version=10)


def linear_proto(weights, bias=0.0, batch="N", **options):
    weights = np.asarray(weights, np.float32)
    weights = weights.reshape(len(weights), -1)
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["p"]),
        helper.make_node("Add", ["p", "b"], ["y"]),
    ]
    tensors = {"w": weights, "b": np.float32(bias)}
    return build(nodes, tensors, input_shape=[batch, len(weights)], **options)


def linear(weights, bias=0.0, **options):
    return linear_proto(weights, bias, **options).SerializeToString()


def random_weights(game, seed):
    """Multiples of 1/1024, whose sums are exact in float32 in whatever order they are added."""
    return np.random.default_rng(seed).integers(-300, 300, game.features) / 1024


def untrained(game, seed=0):
    return linear(random_weights(game, seed))


def nan_where(game, feature):
    """Gives NaN where one input is set, and 0 elsewhere: the square root of minus that input."""
    weights = -np.eye(game.features, dtype=np.float32)[:, [feature]]
    nodes = [helper.make_node("MatMul", ["x", "w"], ["p"]), helper.make_node("Sqrt", ["p"], ["y"])]
    return build(nodes, {"w": weights}, input_shape=["N", game.features]).SerializeToString()


def perfect(number):
    """The tic-tac-toe starter's play, with values that tell one `number` from another."""
    proto = onnx.load_model_from_string(starter(TIC_TAC_TOE).model)
    graph = proto.graph
    graph.initializer.append(numpy_helper.from_array(np.float32(1 - number / 128), "scale"))
    graph.node.append(helper.make_node("Mul", [graph.output[0].name, "scale"], ["scaled"]))
    graph.output[0].name = "scaled"
    return proto.SerializeToString()


def clamped(model):
    """Other bytes that play the same, as `clamp(-1, 1)` at the end of a network makes."""
    proto = onnx.load_model_from_string(model)
    graph = proto.graph
    for name, bound in (("least", -1), ("most", 1)):
        graph.initializer.append(numpy_helper.from_array(np.float32(bound), name))
    graph.node.append(
        helper.make_node("Clip", [graph.output[0].name, "least", "most"], ["clamped"])
    )
    graph.output[0].name = "clamped"
    return proto.SerializeToString()


def not_dense(model):
    """The same values, through an operator that only ONNX Runtime has."""
    proto = onnx.load_model_from_string(model)
    graph = proto.graph
    graph.node.append(helper.make_node("LeakyRelu", [graph.output[0].name], ["same"], alpha=1.0))
    graph.output[0].name = "same"
    return proto.SerializeToString()


def endless(game):
    """Takes the sine of its input for ever."""
    flag, rows = TensorProto.BOOL, TensorProto.FLOAT
    value = helper.make_tensor_value_info
    body = helper.make_graph(
        [helper.make_node("Identity", ["go"], ["on"]), helper.make_node("Sin", ["a"], ["b"])],
        "body",
        [value("turn", TensorProto.INT64, []), value("go", flag, []), value("a", rows, None)],
        [value("on", flag, []), value("b", rows, None)],
    )
    nodes = [
        helper.make_node("Loop", ["turns", "true", "x"], ["z"], body=body),
        helper.make_node("MatMul", ["z", "w"], ["y"]),
    ]
    tensors = {"turns": 2**62, "true": True, "w": np.ones((game.features, 1), np.float32)}
    return build(nodes, tensors, input_shape=["N", game.features]).SerializeToString()


def greedy(game, width=2**20):
    """A small file that makes 4 MiB of each row."""
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["p"]),
        helper.make_node("Tile", ["p", "times"], ["wide"]),
        helper.make_node("ReduceMax", ["wide", "axes"], ["y"]),
    ]
    tensors = {"w": np.ones((game.features, 1), np.float32), "times": [1, width], "axes": [1]}
    return build(nodes, tensors, input_shape=["N", game.features]).SerializeToString()
