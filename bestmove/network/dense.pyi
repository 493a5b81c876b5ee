import numpy as np
from numpy.typing import NDArray

from bestmove.games.interface.encoding import Floats
from bestmove.network.layers import Layers

class Dense:
    def __init__(self, layers: Layers, *, baseline: bool = False) -> None: ...
    def evaluate(self, rows: Floats) -> NDArray[np.float64]: ...
