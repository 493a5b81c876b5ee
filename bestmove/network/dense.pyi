from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bestmove.games.position import Position
from bestmove.network.layers import Layers

class Dense:
    def __init__(self, layers: Layers, *, baseline: bool = False) -> None: ...
    def evaluate(self, positions: Iterable[Position]) -> NDArray[np.float64]: ...
