"""Fits a game's rows to a model's input, in whatever shape and type that was exported with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.errors import InvalidModel, quote
from bestmove.games.game import AnyGame
from bestmove.games.interface.encoding import Floats

LAYOUT_KEY = "bestmove.layout"  # in a file's metadata
FIRST, LAST = "channels_first", "channels_last"
TYPES = {"float": "float32", "double": "float64"} | {
    name: name
    for name in "float16 bool int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()  # noqa: SIM905
}
MAX_FIXED_BATCH = 4096


class TensorLayout(NamedTuple):
    name: str
    shape: tuple[int, ...]  # of one position
    places: tuple[int, ...]  # where each number of a row goes, once that shape is flattened


@dataclass(frozen=True)
class Input:
    name: str
    dtype: np.dtype[Any]
    batch: int | None  # the batch size, if the model fixes it
    shape: tuple[int, ...]
    places: NDArray[np.intp] | None  # None where the numbers stay in their order

    def feed(self, rows: Floats) -> dict[str, NDArray[Any]]:
        """Make ONNX Runtime's input from rows. A fixed-size batch is padded by repeating them."""
        if self.batch and len(rows) < self.batch:
            rows = np.resize(rows, (self.batch, rows.shape[1]))
        if self.places is not None:
            rows, given = np.zeros((len(rows), prod(self.shape)), np.float32), rows
            rows[:, self.places] = given
        return {self.name: rows.astype(self.dtype, copy=False).reshape(-1, *self.shape)}


def read_input(game: AnyGame, inputs: Sequence[Any], chosen: str | None) -> Input:
    """Work out a model's `Input` from ONNX Runtime's `inputs` and the file's `chosen` layout."""
    if len(inputs) != 1:
        raise InvalidModel(f"A model has one input, for positions; this one has {len(inputs)}.")
    [described] = inputs
    if not (dtype := TYPES.get(described.type.removeprefix("tensor(").removesuffix(")"))):
        raise InvalidModel(f"The input must be a tensor of numbers, not {quote(described.type)}.")
    sizes = [size if isinstance(size, int) and size > 0 else None for size in described.shape]
    batch, *wanted = sizes or [None, None]  # with no declared shape, assume flat rows
    if batch and batch > MAX_FIXED_BATCH:
        raise InvalidModel(f"The input's batch size is fixed at {batch:,}. Leave that axis free.")
    layout = _find_layout(game, batch, wanted, chosen)
    in_order = layout.places == tuple(range(prod(layout.shape)))
    places = None if in_order else np.array(layout.places)
    return Input(described.name, np.dtype(dtype), batch, layout.shape, places)


def _find_layout(
    game: AnyGame, batch: int | None, wanted: list[int | None], chosen: str | None
) -> TensorLayout:
    if chosen not in (None, FIRST, LAST):
        raise InvalidModel(f"`{LAYOUT_KEY}` is {FIRST} or {LAST}, not {quote(chosen)}.")
    fitting = [
        layout
        for layout in _layouts(game)
        if len(layout.shape) == len(wanted)
        and all(size in (None, ours) for size, ours in zip(wanted, layout.shape, strict=True))
        and (len(wanted) == 1 or chosen in (None, layout.name))
    ]
    found = _describe(batch, *wanted)
    if not fitting:
        shapes = dict.fromkeys(_describe(None, *layout.shape) for layout in _layouts(game))
        flat, *others = shapes
        as_board = f" Shaped like the board, it may be {' or '.join(others)}." if others else ""
        as_named = f", as {chosen}" if chosen else ""
        raise InvalidModel(
            f"A {game.id} model takes an input of shape {flat}; this one takes {found}{as_named}. "
            f"Is it for another game?{as_board}"
        )
    if len({(layout.shape, layout.places) for layout in fitting}) > 1:
        raise InvalidModel(
            f"The input's layout is ambiguous: {found} could be "
            f"{' or '.join(f'{_describe(None, *each.shape)} {each.name}' for each in fitting)}. "
            f"Fix the sizes of all axes but the first, or set `{LAYOUT_KEY}` in the file's "
            f"metadata_props to {FIRST} or {LAST}."
        )
    return fitting[0]


def _layouts(game: AnyGame) -> Iterator[TensorLayout]:
    """The accepted input layouts: a flat row, or planes over the cells or over their grid."""
    yield TensorLayout(FIRST, (game.features,), tuple(range(game.features)))
    if not (cells := len(game.cells)) or game.features % cells:
        return
    planes = game.features // cells
    height, width = 1 + game.cells[-1].row, 1 + max(cell.column for cell in game.cells)
    squares = [width * cell.row + cell.column for cell in game.cells]
    boards = [((cells,), list(range(cells))), ((height, width), squares)]
    if cells < height * width and [c.row for c in game.cells] == [
        n * height // cells for n in range(cells)
    ]:
        boards.append(((height, cells // height), list(range(cells))))  # checkers' dark squares
    for board, at in boards:
        first = tuple(plane * prod(board) + each for plane in range(planes) for each in at)
        last = tuple(plane + planes * each for plane in range(planes) for each in at)
        if planes == 1:
            yield TensorLayout(FIRST, board, first)
        yield TensorLayout(FIRST, (planes, *board), first)
        yield TensorLayout(LAST, (*board, planes), last)


def _describe(batch: int | None, *sizes: int | None) -> str:
    return f"[{', '.join([str(batch or 'N'), *(str(size or '?') for size in sizes[:8])])}]"
