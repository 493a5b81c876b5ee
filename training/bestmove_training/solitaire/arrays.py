"""Solitaire's rules on whole arrays of boards: the fast twin of `bestmove.games.solitaire`."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.bitboards import Images, mask, unpack
from bestmove.games.interface import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.exams import questions

Boards: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool]

CHUNK = 12  # holes whose images are looked up at once


class BoardArrays:
    def __init__(self, game: Solitaire) -> None:
        self._holes = np.array([mask(jump) for jump in game.jumps])
        self._before = np.array([mask((jump.source, jump.over)) for jump in game.jumps])
        self._after = self._holes ^ self._before
        images, everything = Images(game.symmetries), mask(range(len(game.cells)))
        self._tables = {
            shift: np.array([images(bits << shift & everything) for bits in range(1 << CHUNK)]).T
            for shift in range(0, len(game.cells), CHUNK)
        }
        self._features = game.features
        self.solutions = np.array(game.solutions)
        self._exam = np.unique([images(question.state) for question in questions(game)])

    def children(self, boards: Boards) -> tuple[Indices, Boards]:
        """Every board one jump later, beside the index of the board that it came from."""
        return self._jump(boards, self._before)

    def parents(self, boards: Boards) -> tuple[Indices, Boards]:
        """Every board one jump earlier, beside the index of the board that it leads to."""
        return self._jump(boards, self._after)

    def _jump(self, boards: Boards, pegs: Boards) -> tuple[Indices, Boards]:
        legal = np.flatnonzero(boards[:, None] & self._holes == pegs)
        origins, actions = np.divmod(legal, len(pegs))
        return origins, boards[origins] ^ self._holes[actions]

    def stuck(self, boards: Boards) -> Flags:
        return np.asarray((boards[:, None] & self._holes != self._before).all(axis=1))

    def images(self, boards: Boards) -> Boards:
        """A row for each symmetry, and a column for each board."""
        parts = (
            table.take(boards >> shift & (1 << CHUNK) - 1, axis=1)
            for shift, table in self._tables.items()
        )
        return np.asarray(sum(parts))

    def canonical(self, boards: Boards) -> Boards:
        return np.asarray(self.images(boards).min(axis=0))

    def mirror(self, boards: Boards, rng: np.random.Generator) -> Boards:
        """Each board under a random symmetry."""
        images = self.images(boards)
        return images[rng.integers(len(images), size=len(boards)), np.arange(len(boards))]

    def encode(self, boards: Boards) -> Floats:
        return unpack(boards, self._features)

    def in_exam(self, boards: Boards) -> Flags:
        """Which boards training must leave out: the exam's, and their mirror images."""
        return among(boards, self._exam)


def among(boards: Boards, ascending: Boards) -> Flags:
    return np.asarray(ascending.take(ascending.searchsorted(boards), mode="clip") == boards)


def best_of_each(groups: Indices, scores: NDArray[np.floating], counts: Indices | int) -> Indices:
    """The indices of the highest scores in each group, in the order of `groups`, which ascend.

    `counts` says how many: one number, or one beside each score.
    """
    order = np.lexsort((-scores, groups))
    places = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return order[places < counts]
