"""Finds the value among a model's outputs."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidModel, quote

OUTPUT_KEY = "bestmove.output"  # in a file's metadata
VALUE = re.compile(r"(?<![a-z])(values?|v)(?![a-z])", re.IGNORECASE)


def read_values(output: object, rows: int) -> NDArray[np.float64]:
    if not isinstance(output, np.ndarray) or output.dtype.kind not in "fiu":
        raise InvalidModel("The output must be a tensor of numbers.")
    if not _is_one_each(output, rows):
        raise InvalidModel(
            f"The output must have the shape [N, 1] or [N], but a batch of {rows} "
            f"gives {list(output.shape)}. Give the value an output of its own."
        )
    return output.reshape(rows).astype(np.float64)


def find_value(outputs: Mapping[str, object], rows: int, chosen: str | None) -> str:
    """The name of the value head among a model's `outputs` for a batch of `rows` positions."""
    names = ", ".join(map(quote, list(outputs)[:8]))
    if chosen is not None:
        if chosen not in outputs:
            raise InvalidModel(f"`{OUTPUT_KEY}` names {quote(chosen)}; the outputs are {names}.")
        return chosen
    # Whole numbers beside other outputs are a classifier's labels, or a policy's moves.
    heads = [
        name
        for name, output in outputs.items()
        if isinstance(output, np.ndarray)
        and output.dtype.kind == "f"
        and _is_one_each(output, rows)
    ]
    if not heads:
        raise InvalidModel(
            f"None of the outputs ({names}) gives one value for each position. Export a regressor, "
            "or a network with a value head."
        )
    if len(named := list(filter(VALUE.search, heads)) or heads) > 1:
        raise InvalidModel(
            f"The value head is ambiguous: {' and '.join(map(quote, named[:8]))} each give one "
            "number for each position. Name only one of them `value`, or set "
            f"`{OUTPUT_KEY}` in the file's metadata_props to its name."
        )
    return named[0]


def _is_one_each(output: NDArray[np.generic], rows: int) -> bool:
    """Whether an output has one number a row. A squeezed batch of one has no axis at all."""
    return output.size == rows and rows in (*output.shape, 1)
