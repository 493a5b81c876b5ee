"""Reads the nodes of an ONNX file without the `onnx` package, which is slow to import."""

import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from google.protobuf.wrappers_pb2 import BytesValue

# The numbers of fields in onnx.proto.
MODEL_GRAPH = 7
GRAPH_NODE, GRAPH_OUTPUT = 1, 12
NODE_INPUT, NODE_OUTPUT, NODE_OPERATOR, NODE_ATTRIBUTE = 1, 2, 4, 5
NAME, ATTRIBUTE_FLOAT, ATTRIBUTE_INT = 1, 2, 3


class Node(NamedTuple):
    operator: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, float]


def read_nodes(model: bytes) -> list[Node]:
    graph = _fields(_fields(model)[MODEL_GRAPH][0])
    return [
        Node(
            node[NODE_OPERATOR][0].decode(),
            [name.decode() for name in node[NODE_INPUT] if name],
            [name.decode() for name in node[NODE_OUTPUT]],
            dict(map(_attribute, node[NODE_ATTRIBUTE])),
        )
        for node in map(_fields, graph[GRAPH_NODE])
    ]


def with_outputs(model: bytes, names: Iterable[str]) -> bytes:
    """The model with these values as further outputs. Protobuf merges what follows a message."""
    outputs = (_field(GRAPH_OUTPUT, _field(NAME, name.encode())) for name in names)
    return model + _field(MODEL_GRAPH, b"".join(outputs))


def _attribute(message: bytes) -> tuple[str, float]:
    fields = _fields(message)
    numbers = [struct.unpack("<f", struct.pack("<I", bits))[0] for bits in fields[ATTRIBUTE_FLOAT]]
    return fields[NAME][0].decode(), [*numbers, *fields[ATTRIBUTE_INT], 0][0]


def _fields(message: bytes) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):
        found[field.field_number].append(field.data)
    return found


def _field(number: int, content: bytes) -> bytes:
    """`BytesValue` writes field 1, whose tag is then replaced."""
    written: bytes = BytesValue(value=content).SerializeToString()
    return bytes([number << 3 | 2]) + written[1:]
