"""The geometry of cells on a grid: their rows of three, and the ways to turn and mirror them."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeAlias

Place: TypeAlias = tuple[int, int]
"""A row and a column, or a step along each."""
Permutation: TypeAlias = tuple[int, ...]
"""The index of the cell to which each cell is mapped."""

SQUARE = ((-1, 0), (1, 0), (0, -1), (0, 1))  # up, down, left, right
TRIANGULAR = (*SQUARE, (-1, -1), (1, 1))  # with each row pushed to the left


def threes(places: Sequence[Place], directions: Sequence[Place]) -> Iterator[tuple[int, ...]]:
    """Each three cells in a row, by their first cell and then by direction."""
    cells = {place: cell for cell, place in enumerate(places)}
    for (row, column), (down, right) in product(places, directions):
        three = [(row + n * down, column + n * right) for n in range(3)]
        if all(place in cells for place in three):
            yield tuple(cells[place] for place in three)


def symmetries(places: Sequence[Place], directions: Sequence[Place]) -> Iterator[Permutation]:
    """Each rotation or reflection that maps the grid's directions and cells onto themselves."""
    cells = {place: cell for cell, place in enumerate(places)}
    for down, right in product(directions, repeat=2):
        if set(_turn(directions, down, right)) == set(directions):
            turned = _turn(places, down, right)
            (top, left), (turned_top, turned_left) = min(places), min(turned)
            images = [(row - turned_top + top, col - turned_left + left) for row, col in turned]
            if all(image in cells for image in images):
                yield tuple(cells[image] for image in images)


def _turn(places: Sequence[Place], down: Place, right: Place) -> list[Place]:
    """Transform the places by the linear map that takes the unit steps to `down` and `right`."""
    return [(row * down[0] + col * right[0], row * down[1] + col * right[1]) for row, col in places]
