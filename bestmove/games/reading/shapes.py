"""Finds a board's cells in rows that may have filler around them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.looks import Cell
from bestmove.games.interface.notation import AnyNotation
from bestmove.games.reading.tokens import BLANK, SPACE, token

Rows: TypeAlias = Sequence[Sequence[object]]

MARGINS = (0, 1, 2)  # widths of the filler border that programs add to avoid edge checks


class Layout:
    """One reading of what was sent: an item for each cell, and `fillers` outside the board."""

    def __init__(self, cells: Sequence[Cell], items: Sequence[object], fillers: Iterable[object]):
        self.cells, self.items, self.spaced = cells, items, SPACE in items
        self.marks, self.fillers = list(map(token, items)), set(map(token, fillers)) - {BLANK}
        self.kinds = {m: " " if x == SPACE else x for m, x in zip(self.marks, items, strict=True)}
        self.commonest = sorted(self.kinds, key=self.marks.count, reverse=True)

    def check_fillers(self, *pieces: object) -> None:
        if len(self.fillers) > 1 or self.fillers.intersection(map(token, pieces)):
            found = " and ".join(map(quote, sorted(self.fillers)[:3]))
            raise InvalidState(
                f"Outside the board there is {found}. Fill that with one mark that is not the "
                "peg, and check that this is the right game."
            )


class Grid(NamedTuple):
    width: int
    columns: list[list[int]]  # for each row, the columns that are on the board

    def framed(self, margin: int) -> "Grid":
        inner = [[column + margin for column in row] for row in self.columns]
        return Grid(self.width + 2 * margin, [[]] * margin + inner + [[]] * margin)

    def split(self, rows: Rows) -> tuple[list[object], list[object]] | None:
        """Split the items into those on the board and those outside; None if they do not fit."""
        if len(rows) == 1 and len(flat := rows[0]) == self.width * len(self.columns):
            rows = [flat[at : at + self.width] for at in range(0, len(flat), self.width)]
        if len(rows) != len(self.columns):
            return None
        inside: list[object] = []
        outside: list[object] = []
        for row, columns in zip(rows, self.columns, strict=True):
            if not max(columns, default=0) < len(row) <= self.width:
                return None
            for column, item in enumerate(row):
                (inside if column in columns else outside).append(item)
        return inside, outside


class Shape:
    def __init__(self, game: AnyNotation) -> None:
        self._game = game
        rows = [[cell.column for cell in row] for _, row in groupby(game.cells, lambda c: c.row)]
        self._lengths = [len(row) for row in rows]
        width = 1 + max(row[-1] for row in rows)
        self._grids: list[Grid] = []
        if len(set(self._lengths)) > 1:  # a rectangular board with a border would be another game
            self._grids += [Grid(width, rows).framed(margin) for margin in MARGINS]
        if self._lengths == list(range(1, width + 1)):  # a triangle, drawn upright
            upright = [[2 * column + width - len(row) for column in row] for row in rows]
            self._grids.append(Grid(2 * width - 1, upright))

    def fit(self, tried: Iterable[Rows]) -> Iterator[Layout]:
        cells = self._game.cells
        for rows in tried:
            if [len(row) for row in rows] in ([len(cells)], self._lengths):
                yield Layout(cells, [item for row in rows for item in row], ())
            for inside, outside in filter(None, (grid.split(rows) for grid in self._grids)):
                yield Layout(cells, inside, outside)

    def misfit(self, tried: Iterable[Rows]) -> InvalidState:
        """The error for a board that fits no layout. It describes the nearest attempt."""
        cells, subject = len(self._game.cells), f"A {self._game.id} board has"

        def distance(rows: Rows) -> tuple[bool, int]:
            texts = [item for row in rows[:1] for item in row if isinstance(item, str)]
            odd = sum(text == SPACE or len(text) > 2 for text in texts)
            return len(rows) not in (1, len(self._lengths)), abs(sum(map(len, rows)) - cells) + odd

        rows = min(tried, key=distance)
        if len(rows) == 1:
            return InvalidState(f"{subject} {cells} cells; this one has {len(rows[0])}.")
        if len(rows) != len(self._lengths):
            return InvalidState(f"{subject} {len(self._lengths)} rows; this one has {len(rows)}.")
        ours, theirs = (", ".join(map(str, each)) for each in (self._lengths, map(len, rows)))
        padding = " Pad every row, or none." if self._grids else ""
        return InvalidState(f"{subject} rows of {ours} cells; this one has {theirs}.{padding}")


shape_of = cache(Shape)
