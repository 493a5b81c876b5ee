"""Finds a board in OpenSpiel's observations, where they have a plane for each kind of piece."""

import re
from collections.abc import Sequence
from math import isqrt, prod
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.looks import Cell, Mark

NO_BOARD = ("dots_and_boxes", "hive", "quoridor", "twixt")  # planes do not show all
BOTTOM_FIRST = ("antichess", "chess", "connect_four", "crazyhouse", "cursor_go", "go", "shogi")
OWN_SHARE = 0.9  # of the times that a plane gains a piece, by one player's moves if it is theirs


class Step(NamedTuple):
    """A sampled move, with the first player's observations before and after it."""

    side: int  # 0 or 1
    name: str
    before: Floats
    after: Floats


class PlaneBoard(NamedTuple):
    cells: tuple[Cell, ...]
    places: NDArray[np.intp]  # in the observation, by plane and cell
    marks: list[Mark]  # by plane
    glyphs: dict[Mark, str]

    def read(self, observation: Floats) -> list[Mark]:
        return [
            self.marks[plane]
            for plane in _on_planes(observation, self.places).argmax(axis=0).tolist()
        ]


def find_board(
    name: str, shape: Sequence[int], steps: list[Step], players: Sequence[str]
) -> PlaneBoard | None:
    """The board, if the observation begins with planes of which no cell is on more than one."""
    if len(shape) == 2 and isqrt(shape[1]) ** 2 == shape[1]:
        shape = [shape[0], isqrt(shape[1]), isqrt(shape[1])]
    if len(shape) != 3 or shape[2] > len(ascii_lowercase) or name in NO_BOARD:
        return None
    places = np.arange(prod(shape)).reshape(shape)
    places = (places[:, ::-1] if name in BOTTOM_FIRST else places).reshape(shape[0], -1)
    after = np.array([step.after for step in steps])[:, places] > 0
    covers = after.cumsum(axis=1, dtype=np.int8)
    planes = int((covers.max(axis=(0, 2)) <= 1).sum())
    if planes < 2:
        return None
    covers = covers[:, planes - 1]
    # With a plane for empty cells, a square that is on no plane is not on the board.
    squares = np.flatnonzero(covers[0] if (covers == covers[0]).all() else covers[0] >= 0)
    places = places[:planes, squares]
    before, after = (
        np.array([_on_planes(getattr(step, end), places) for step in steps])
        for end in ("before", "after")
    )
    marks, glyphs = _name_planes(before, after, np.array([step.side for step in steps]), players)
    changed = [squares[each] for each in (before != after).any(axis=1)]
    cells = _name_cells(squares, shape[1], shape[2], [step.name for step in steps], changed)
    return PlaneBoard(cells, places, marks, glyphs)


def _on_planes(observation: Floats, places: NDArray[np.intp]) -> NDArray[np.bool]:
    """Whether each cell is on each plane, with a last plane for the cells that are on no other."""
    planes = observation[places] > 0
    return np.vstack([planes, ~planes.any(axis=0)])


def _name_planes(
    before: NDArray[np.bool],
    after: NDArray[np.bool],
    sides: NDArray[np.intp],
    players: Sequence[str],
) -> tuple[list[Mark], dict[Mark, str]]:
    """The plane that is ever the fullest is the empty one. A player's is one that they add to."""
    empty = np.maximum(before.sum(axis=2), after.sum(axis=2)).max(axis=0).argmax()
    grows, moves = after.sum(axis=2) > before.sum(axis=2), (after & ~before).any(axis=2)
    gains = np.where(grows.any(axis=0), grows, moves)
    pieces = [plane for plane in np.flatnonzero(after.any(axis=(0, 2))).tolist() if plane != empty]
    owned = [
        [x for x in pieces if gains[sides == side, x].sum() > OWN_SHARE * gains[:, x].sum()]
        for side in (0, 1)
    ]
    marks: list[Mark] = [f"plane {x}" if x in pieces else None for x in range(before.shape[1])]
    glyphs: dict[Mark, str] = {None: "."}
    for player, planes, glyph, case in zip(
        players, owned, "xo", (str.upper, str.lower), strict=True
    ):
        # Pieces that are only ever put down are of one kind, as Hex's four planes a side are.
        alike = len(planes) == 1 or not before[0, planes].any()
        for number, plane in enumerate(planes):
            marks[plane] = player if alike else f"{player} {number + 1}"
            glyphs[marks[plane]] = glyph if alike else case(chr(ord("a") + number))
    others = [mark for mark in marks if mark not in glyphs]
    return marks, glyphs | {mark: chr(ord("①") + at) for at, mark in enumerate(others)}


def _name_cells(
    squares: NDArray[np.intp],
    rows: int,
    columns: int,
    names: list[str],
    changed: list[NDArray[np.intp]],
) -> tuple[Cell, ...]:
    """Number the rows from the top or from the bottom, whichever the moves' names agree with."""

    def name(square: int, upward: bool) -> str:
        row, column = divmod(square, columns)
        return f"{ascii_lowercase[column]}{rows - row if upward else row + 1}"

    def agreement(upward: bool) -> int:
        return sum(
            len({name(each, upward) for each in cells} & set(re.findall("[a-z][0-9]+", move)))
            for move, cells in zip(names, changed, strict=True)
        )

    upward = agreement(True) > agreement(False)
    return tuple(Cell(name(each, upward), *divmod(each, columns)) for each in squares.tolist())
