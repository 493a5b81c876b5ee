"""Parses an ONNX file, and reads or changes its graph."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import onnx
from google.protobuf.message import DecodeError, Message

from bestmove.errors import InvalidModel
from bestmove.lfs import refuse_lfs_pointer

MODEL_TEXTS = ("producer_name", "producer_version", "domain", "doc_string")


class Node(NamedTuple):
    operator: str
    inputs: list[str]  # an omitted optional input is an empty string
    outputs: list[str]
    attributes: dict[str, Any]


def parse(model: bytes) -> onnx.ModelProto:
    refuse_lfs_pointer(model, "This")
    problem = (
        f"This is not a whole ONNX file: it is cut off, or in another format. It has "
        f"{len(model):,} bytes. Check that the file came whole, or export it again."
    )
    try:
        proto = onnx.load_model_from_string(model)
    except DecodeError:
        raise InvalidModel(problem) from None
    # A file that is cut between two fields still parses.
    if not proto.HasField("graph") or not proto.opset_import:
        raise InvalidModel(problem)
    return proto


def parts(message: Message) -> Iterator[Message]:
    """This protobuf message and all those nested in it, subgraphs and functions included."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if isinstance(value, Message) else value:
                yield from parts(part)


def read_nodes(model: bytes) -> list[Node]:
    return [
        Node(
            node.op_type,
            list(node.input),
            list(node.output),
            {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute},
        )
        for node in parse(model).graph.node
    ]


def read_metadata(model: bytes) -> dict[str, str]:
    """What the file says of itself: its producer and description, and its `metadata_props`."""
    proto = parse(model)
    pairs = [(name, getattr(proto, name)) for name in MODEL_TEXTS]
    pairs += [(entry.key, entry.value) for entry in proto.metadata_props]
    return {_text(key): _text(value) for key, value in pairs if value}


def with_outputs(model: bytes, names: Iterable[str]) -> bytes:
    """The model with these values as further outputs."""
    proto = parse(model)
    proto.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    return bytes(proto.SerializeToString())


def without_output_types(model: bytes) -> bytes:
    """The model without its outputs' declared types, so that ONNX Runtime infers them."""
    proto = parse(model)
    for output in proto.graph.output:
        output.ClearField("type")
    return bytes(proto.SerializeToString())


def _text(field: str | bytes) -> str:
    """Decode a text field, which protobuf gives as bytes if it is not valid UTF-8."""
    return field if isinstance(field, str) else field.decode(errors="replace")
