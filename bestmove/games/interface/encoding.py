"""How a game's positions become a network's input."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bestmove.games.interface.rules import S

Floats: TypeAlias = NDArray[np.float32]


class Encoding(ABC, Generic[S]):
    features: int  # the width of a row of `encode`
    # permutations of a row that give an equivalent position
    row_symmetries: Sequence[Sequence[int]] = ()
    material: Sequence[float] = ()  # each feature's material value to the mover, if it has one
    piece_kinds = 0  # the kinds of piece, if a row is a square plane for each side and kind
    lowest_value = -1  # the lowest output of the networks that we train; the highest is 1
    binary = True  # whether every input is 0 or 1

    @abstractmethod
    def encode(self, states: Sequence[S]) -> Floats:
        """The network's input: float32, one row of `features` numbers for each state."""
