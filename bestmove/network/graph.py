"""Reads an ONNX file's nodes and metadata without the `onnx` package, which is slow to import."""

import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from google.protobuf.wrappers_pb2 import BytesValue, UInt64Value

# The numbers of fields in onnx.proto.
MODEL_GRAPH, MODEL_PROPERTY = 7, 14
MODEL_TEXTS = {"producer_name": 2, "producer_version": 3, "domain": 4, "doc_string": 6}
PROPERTY_KEY, PROPERTY_VALUE = 1, 2
GRAPH_NODE, GRAPH_OUTPUT = 1, 12
NODE_INPUT, NODE_OUTPUT, NODE_OPERATOR, NODE_ATTRIBUTE = 1, 2, 4, 5
NAME, ATTRIBUTE_FLOAT, ATTRIBUTE_INT = 1, 2, 3


class Node(NamedTuple):
    operator: str
    inputs: list[str]  # one that is left out is empty
    outputs: list[str]
    attributes: dict[str, float]


def read_nodes(model: bytes) -> list[Node]:
    graph = _fields(_fields(model)[MODEL_GRAPH][0])
    return [
        Node(
            node[NODE_OPERATOR][0].decode(),
            [name.decode() for name in node[NODE_INPUT]],
            [name.decode() for name in node[NODE_OUTPUT]],
            dict(map(_attribute, node[NODE_ATTRIBUTE])),
        )
        for node in map(_fields, graph[GRAPH_NODE])
    ]


def read_metadata(model: bytes) -> dict[str, str]:
    """What the file says of itself: its producer and description, and its `metadata_props`."""
    fields = _fields(model)
    pairs = [(name.encode(), text) for name, at in MODEL_TEXTS.items() for text in fields[at]]
    for entry in map(_fields, fields[MODEL_PROPERTY]):
        pairs.append((b"".join(entry[PROPERTY_KEY]), b"".join(entry[PROPERTY_VALUE])))
    return {
        key.decode(errors="replace"): text.decode(errors="replace") for key, text in pairs if text
    }


def with_outputs(model: bytes, names: Iterable[str]) -> bytes:
    """The model with these values as further outputs. Protobuf merges what follows a message."""
    outputs = (_field(GRAPH_OUTPUT, _field(NAME, name.encode())) for name in names)
    return model + _field(MODEL_GRAPH, b"".join(outputs))


def without_output_types(model: bytes) -> bytes:
    """The model with its outputs only named, so that their types are worked out."""
    whole = _fields(model)
    graph = _fields(whole[MODEL_GRAPH][0])
    graph[GRAPH_OUTPUT] = [_field(NAME, _fields(each)[NAME][0]) for each in graph[GRAPH_OUTPUT]]
    return _message(whole | {MODEL_GRAPH: [_message(graph)]})


def _attribute(message: bytes) -> tuple[str, float]:
    fields = _fields(message)
    numbers = [struct.unpack("<f", struct.pack("<I", bits))[0] for bits in fields[ATTRIBUTE_FLOAT]]
    return fields[NAME][0].decode(), [*numbers, *fields[ATTRIBUTE_INT], 0][0]


def _fields(message: bytes) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):
        found[field.field_number].append(field.data)
    return found


def _message(fields: dict[int, list[Any]]) -> bytes:
    return b"".join(_field(number, each) for number, values in fields.items() for each in values)


def _field(number: int, content: bytes | int) -> bytes:
    """A wrapper writes field 1, whose tag is then replaced."""
    wrapper, kind = (UInt64Value, 0) if isinstance(content, int) else (BytesValue, 2)
    tag: bytes = UInt64Value(value=number << 3 | kind).SerializeToString()[1:]
    written: bytes = wrapper(value=content).SerializeToString()  # empty for 0 and for no bytes
    return tag + (written[1:] or b"\0")
