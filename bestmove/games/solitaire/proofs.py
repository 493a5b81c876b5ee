"""Two classic arguments that a position can never come down to a peg in a given hole.

Position classes: colour the diagonals in threes. A jump changes each colour's count of pegs by
one, so the parity of any two colours together never changes.

Pagoda functions: weigh the holes so that no jump lands on more weight than it takes away. The
pegs' total then never grows, so it cannot end on a hole that weighs more than it does now.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from bestmove.games.bitboards import Tally, mask, pack
from bestmove.games.grids import Place

FIBONACCI = (8, 5, 3, 2, 1, 1, 0, 1, 1)  # by distance from a peak
LANE = 16  # bits for one pagoda's total, of which the top one survives a subtraction if it fits


class Proofs:
    def __init__(self, places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> None:
        colourings = list(_colourings(places, jumps))
        pagodas = sorted(set(_pagodas(places, jumps)))
        # One tally holds it all: a lane for each colouring's count, then one for each pagoda.
        weights = [pack(hole, LANE) for hole in zip(*colourings, *pagodas, strict=True)]
        self._parities = pack([1] * len(colourings), LANE)
        self._signs = pack([0] * len(colourings) + [1 << LANE - 1] * len(pagodas), LANE)
        self._tally = Tally(weights, start=self._signs + 2 * self._parities)
        self._holes_by_class: dict[int, list[tuple[int, int]]] = {}
        for hole, weight in enumerate(weights):
            self._holes_by_class.setdefault(weight & self._parities, []).append((1 << hole, weight))

    def may_end_in(self, pegs: int, holes: int) -> bool:
        """False only if these pegs cannot come down to one peg in any of `holes`."""
        total, signs = self._tally(pegs), self._signs
        for hole, weight in self._holes_by_class.get(total & self._parities, ()):
            if hole & holes and (total - weight) & signs == signs:
                return True
        return False


def _colourings(places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    for slope, left_out in product((1, -1), range(2)):
        counted = [int((row + slope * column) % 3 != left_out) for row, column in places]
        if all(sum(counted[hole] for hole in jump) % 2 == 0 for jump in jumps):
            yield counted


def _pagodas(places: Sequence[Place], jumps: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """A pagoda for the rows times one for the columns, with the corners as light as can be."""
    span = range(1 + max(map(max, places)))
    profiles = [
        [1 for _ in span],
        *([int(i % period != gap) for i in span] for period in (2, 3) for gap in range(period)),
        *([FIBONACCI[abs(i - peak)] for i in span] for peak in span),
    ]
    jumped = mask({over for _, over, _ in jumps})
    corners = [hole for hole in range(len(places)) if not jumped >> hole & 1]
    for rows, columns in product(profiles, repeat=2):
        weights = [rows[row] * columns[column] for row, column in places]
        for corner in corners:
            weights[corner] = max(weights[c] - weights[b] for a, b, c in jumps if a == corner)
        if all(weights[a] + weights[b] >= weights[c] for a, b, c in jumps):
            yield tuple(weights)
