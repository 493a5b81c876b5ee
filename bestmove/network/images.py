"""Finds, in an ONNX graph, the choice of a mirror image with which our networks begin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.network.graph import Node

EXACT_SUMS = 2**24  # float32 holds every whole number up to this


class MirrorImages(NamedTuple):
    """Row `x` is turned to `x[orders[(x @ scores).argmax()]]`."""

    orders: NDArray[np.intp]
    scores: NDArray[np.intp]


class ImageChoice(NamedTuple):
    """The names of the tensors of `MirrorImages`, and of the turned rows."""

    orders: str
    scores: str
    turned: str


def find_image_choice(nodes: list[Node], source: str) -> ImageChoice | None:
    """The choice that a graph makes on its input `source`, if it is as training exports it."""
    makers = {name: node for node in nodes for name in node.outputs}

    def maker(name: str, *operators: str) -> Node:
        node = makers[name]
        if node.operator == "Unsqueeze":
            node = makers[node.inputs[0]]
        if node.operator not in operators:
            raise LookupError(name)
        return node

    try:
        turning = next(node for node in nodes if node.operator == "GatherElements")
        ordering = maker(turning.inputs[1], "Gather", "GatherND")
        choosing = maker(ordering.inputs[1], "ArgMax")
        scoring = maker(choosing.inputs[0], "MatMul")
    except (LookupError, StopIteration):
        return None
    on_input = turning.inputs[0] == scoring.inputs[0] == source
    if not on_input or choosing.attributes.get("select_last_index"):
        return None
    return ImageChoice(ordering.inputs[0], scoring.inputs[1], turning.outputs[0])


def read_images(
    orders: NDArray[np.float64], scores: NDArray[np.float64], inputs: int
) -> MirrorImages:
    """Check that the tensors choose as they would in whole numbers, or raise `ValueError`."""
    permute = orders.shape[1:] == (inputs,) and (np.sort(orders) == np.arange(inputs)).all()
    exact = (scores == np.rint(scores)).all() and np.abs(scores).sum(axis=0).max() <= EXACT_SUMS
    if not (permute and exact and scores.shape == orders.shape[::-1]):
        raise ValueError("this use of GatherElements")
    return MirrorImages(orders.astype(np.intp), scores.astype(np.intp))
