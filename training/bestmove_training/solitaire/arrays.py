"""Solitaire on whole arrays of boards."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.bitboards import mask, unpack
from bestmove.games.interface.encoding import Floats
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.exams import held_out

Boards: TypeAlias = NDArray[np.uint64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool]


class BoardArrays:
    def __init__(self, game: Solitaire) -> None:
        self.children, self.stuck = game.compiled_jumps.children, game.compiled_jumps.each_stuck
        self._images, self._features = game.compiled_jumps.each_image, game.features
        self._full = np.uint64(mask(range(len(game.cells))))
        self.opening = np.array([game.opening], np.uint64)
        self.solutions = np.array(game.solutions, np.uint64)
        self._held_out = np.unique(self._images(np.array(held_out(game), np.uint64)))

    def parents(self, boards: Boards) -> tuple[Indices, Boards]:
        """Every board one jump earlier, beside the index of the board that it leads to."""
        origins, inverted = self.children(boards ^ self._full)
        return origins, inverted ^ self._full

    def canonical(self, boards: Boards) -> Boards:
        return np.asarray(self._images(boards).min(axis=0))

    def mirror(self, boards: Boards, rng: np.random.Generator) -> Boards:
        """Each board under a random symmetry."""
        images = self._images(boards)
        return images[rng.integers(len(images), size=len(boards)), np.arange(len(boards))]

    def encode(self, boards: Boards) -> Floats:
        return unpack(boards, self._features)

    def held_out(self, boards: Boards) -> Flags:
        """Which boards training must leave out: the held-out positions and their mirror images."""
        return among(boards, self._held_out)


def among(boards: Boards, ascending: Boards) -> Flags:
    return np.asarray(ascending.take(ascending.searchsorted(boards), mode="clip") == boards)


def best_of_each(groups: Indices, scores: NDArray[np.floating], counts: Indices | int) -> Indices:
    """The indices of the highest scores in each group, group by group.

    `counts` says how many: one number, or one beside each score.
    """
    order = np.lexsort((-scores, groups))
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[(places < counts)[order]]
