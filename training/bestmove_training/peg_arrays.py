"""Solitaire's rules on whole arrays of boards: the fast twin of `bestmove.games.solitaire`."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.bitboards import CHUNK, mask
from bestmove.games.solitaire import Solitaire

Boards: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.intp]


class PegArrays:
    def __init__(self, game: Solitaire) -> None:
        self._holes = np.array([mask(jump) for jump in game.jumps])
        self._before = np.array([mask((jump.source, jump.over)) for jump in game.jumps])
        self._after = self._holes ^ self._before
        everything = mask(range(len(game.cells)))
        self._images = {
            shift: np.array(
                [game.symmetries.images(bits << shift & everything) for bits in range(1 << CHUNK)]
            )
            for shift in range(0, len(game.cells), CHUNK)
        }

    def children(self, boards: Boards) -> tuple[Indices, Boards]:
        """Every board one jump later, beside the index of the board that it came from."""
        return self._jump(boards, self._before)

    def parents(self, boards: Boards) -> tuple[Indices, Boards]:
        """Every board one jump earlier, beside the index of the board that it leads to."""
        return self._jump(boards, self._after)

    def _jump(self, boards: Boards, pegs: Boards) -> tuple[Indices, Boards]:
        origins, actions = np.nonzero(boards[:, None] & self._holes == pegs)
        return origins, boards[origins] ^ self._holes[actions]

    def stuck(self, boards: Boards) -> NDArray[np.bool]:
        return np.asarray((boards[:, None] & self._holes != self._before).all(axis=1))

    def images(self, boards: Boards) -> Boards:
        """A row for each board, and a column for each symmetry."""
        parts = [table[boards >> shift & len(table) - 1] for shift, table in self._images.items()]
        return np.asarray(np.bitwise_or.reduce(parts))

    def canonical(self, boards: Boards) -> Boards:
        return np.asarray(self.images(boards).min(axis=1))
