"""An exact solver for solitaire: every solvable position, found by playing backwards from the end.

It labels training data. Served moves never come from here.
"""

import numpy as np

from bestmove_training.solitaire.arrays import BoardArrays, Boards, Flags, among

MOST = 4_000_000  # positions of one peg count; the English board peaks at 3.6 million
SLICE = 2048  # boards worked on at once, which fit the processor's cache


class Solvable:
    """The solvable positions. `layers[n]` has those of n + 1 pegs, canonical and sorted.

    A board with too many to list has layers for its endgames only.
    """

    def __init__(self, pegs: BoardArrays, most: int = MOST) -> None:
        self._pegs = pegs
        self.layers: list[Boards] = []
        layer = np.unique(pegs.canonical(pegs.solutions))
        while 0 < len(layer) <= most:
            self.layers.append(layer)
            layer = self._earlier(layer)
        self.boards = np.sort(np.concatenate(self.layers))

    def labels(self, boards: Boards) -> Flags:
        """Whether each board, of no more pegs than the layers cover, can be solved."""
        wanted, back = np.unique(self._pegs.canonical(boards), return_inverse=True)
        return among(wanted, self.boards)[back]  # sorted look-ups are kinder to the cache

    def _earlier(self, layer: Boards) -> Boards:
        pegs = self._pegs
        slices = np.split(layer, range(SLICE, len(layer), SLICE))
        found = np.concatenate([pegs.canonical(pegs.parents(part)[1]) for part in slices])
        found.sort()  # `np.unique` hashes, which takes several times as long
        return np.asarray(found[np.diff(found, prepend=np.uint64(0)) != 0])
