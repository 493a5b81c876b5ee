"""Boards kept as integers, in which bit n stands for cell n."""

from collections.abc import Iterable, Sequence
from operator import getitem
from struct import Struct

import numpy as np
from numpy.typing import ArrayLike

from bestmove.games.interface.encoding import Floats


def mask(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def members(bits: int) -> list[int]:
    return [cell for cell in range(bits.bit_length()) if bits >> cell & 1]


def unpack(boards: ArrayLike, width: int) -> Floats:
    """One row of `width` zeros and ones for each board of up to 64 cells."""
    octets = np.asarray(boards, dtype="<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=width, bitorder="little").astype(np.float32)


def pack(numbers: Iterable[int], bits: int) -> int:
    """Pack numbers side by side in one wide integer, so that one addition adds to them all."""
    return sum(number << bits * lane for lane, number in enumerate(numbers))


class WeightSum:
    """Adds the weights of a board's cells to `start`, with one look-up for each eight cells."""

    def __init__(self, weights: Sequence[int], start: int = 0) -> None:
        self._tables: list[list[int]] = []
        for first in range(0, len(weights), 8):
            table = [0 if first else start]
            for weight in weights[first : first + 8]:
                table += [total + weight for total in table]
            self._tables.append(table)

    def __call__(self, board: int) -> int:
        total: int = sum(map(getitem, self._tables, board.to_bytes(len(self._tables), "little")))
        return total


class Images:
    """Maps a board of up to 64 cells through several permutations at once."""

    def __init__(self, permutations: Sequence[Sequence[int]]) -> None:
        self._lanes = Struct(f"<{len(permutations)}Q")
        cells = zip(*permutations, strict=True)
        self._tally = WeightSum(
            [pack((1 << target for target in targets), 64) for targets in cells]
        )

    def __call__(self, board: int) -> tuple[int, ...]:
        return self._lanes.unpack(self._tally(board).to_bytes(self._lanes.size, "little"))
