"""Boards kept as integers, in which bit n stands for cell n."""

from collections.abc import Iterable, Sequence
from struct import Struct

import numpy as np

from bestmove.games.interface import Floats

CHUNK = 11  # bits looked up at once: wider is faster, and doubles the tables with each bit


def mask(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def members(bits: int) -> list[int]:
    return [cell for cell in range(bits.bit_length()) if bits >> cell & 1]


def unpack(boards: Sequence[int], width: int) -> Floats:
    """One row of `width` zeros and ones for each board of up to 64 cells."""
    octets = np.asarray(boards, dtype="<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=width, bitorder="little").astype(np.float32)


class Symmetries:
    """Maps a board through several permutations of its cells at once.

    A table holds, for each pattern of a few cells, all its images side by side in one wide
    integer. A whole board's images are then a handful of look-ups.
    """

    def __init__(self, permutations: Sequence[Sequence[int]]) -> None:
        self._lanes = Struct(f"<{len(permutations)}Q")
        images = [
            mask(64 * lane + target for lane, target in enumerate(targets))
            for targets in zip(*permutations, strict=True)
        ]
        self._tables: list[list[int]] = []
        for start in range(0, len(images), CHUNK):
            table = [0]
            for image in images[start : start + CHUNK]:
                table += [pattern | image for pattern in table]
            self._tables.append(table)

    def images(self, board: int) -> tuple[int, ...]:
        packed = 0
        for table in self._tables:
            packed |= table[board & (1 << CHUNK) - 1]
            board >>= CHUNK
        return self._lanes.unpack(packed.to_bytes(self._lanes.size, "little"))
