"""Two classic arguments that a position can never come down to a peg in a given hole.

Position classes: colour the diagonals in threes. A jump changes each colour's count of pegs by
one, so the parity of any two colours together never changes.

Pagoda functions: weigh the holes so that no jump lands on more weight than it takes away. The
pegs' total then never grows, so it cannot end on a hole that weighs more than it does now.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from bestmove.games.bitboards import mask
from bestmove.games.grids import Place

FIBONACCI = (8, 5, 3, 2, 1, 1, *(0, 1, 1) * 7)  # by distance from a peak


def classes(places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> list[int]:
    """Each hole's position class. No jump changes the exclusive or of the pegs' classes."""
    colourings = list(_colourings(places, jumps))
    return [
        mask(at for at, counted in enumerate(colourings) if counted[hole])
        for hole in range(len(places))
    ]


def _colourings(places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    for slope, left_out in product((1, -1), range(2)):
        counted = [int((row + slope * column) % 3 != left_out) for row, column in places]
        if all(sum(counted[hole] for hole in jump) % 2 == 0 for jump in jumps):
            yield counted


def pagodas(places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Yield pagoda functions: a row profile times a column profile, with the lightest corners."""
    span = range(1 + max(map(max, places)))
    profiles = [
        [1 for _ in span],
        *([int(i % period != gap) for i in span] for period in (2, 3) for gap in range(period)),
        *([FIBONACCI[abs(i - peak)] for i in span] for peak in span),
    ]
    jumped = mask({over for _, over, _ in jumps})
    corners = sorted({source for source, _, _ in jumps if not jumped >> source & 1})
    for rows, columns in product(profiles, repeat=2):
        weights = [rows[row] * columns[column] for row, column in places]
        for corner in corners:
            weights[corner] = max(weights[c] - weights[b] for a, b, c in jumps if a == corner)
        if all(weights[a] + weights[b] >= weights[c] for a, b, c in jumps):
            yield tuple(weights)
