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
    symmetries: Sequence[Sequence[int]] = ()  # orders of a row that describe the same position
    material: Sequence[float] = ()  # what each feature is worth to the mover, where pieces count
    piece_kinds = 0  # where a row is a square plane for each side and kind of piece
    lowest_value = -1  # of the networks that we train, whose highest is 1
    compiled = False  # whether the search can encode positions itself, for the dense evaluator

    @abstractmethod
    def encode(self, states: Sequence[S]) -> Floats:
        """The network's input: float32, one row of `features` numbers for each state."""
