from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bestmove.games.position import Position

class Dense:
    def __init__(
        self,
        layers: Sequence[tuple[NDArray[np.float64], NDArray[np.float64]]],
        sigmoid: bool,
        scale: float,
        offset: float,
        *,
        baseline: bool = False,
    ) -> None: ...
    def evaluate(self, positions: Iterable[Position]) -> NDArray[np.float64]: ...
