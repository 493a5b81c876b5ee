"""Which steps and jumps a position has. A set of squares is an integer, with a bit for each.

One bit is left out after every eight squares. A diagonal step is then always 4 or 5 bits long, and
one that leaves the board lands on no square.
"""

from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

WIDTH = 35  # bits
BITS = {square: 1 << square - 1 + (square - 1) // 8 for square in range(1, 33)}
SQUARES = {bit: square for square, bit in BITS.items()}
BOARD = sum(SQUARES)
CROWNING = {
    "black": sum(BITS[square] for square in (29, 30, 31, 32)),
    "white": sum(BITS[square] for square in (1, 2, 3, 4)),
}
DOWN, UP = (4, 5), (-4, -5)  # Black's men go down, towards 32


class Path(NamedTuple):
    squares: tuple[int, ...]  # where the piece stands, from first to last
    source: int
    target: int
    captured: int


@cache  # it is only given legal actions, and there are few
def path_of(action: str) -> Path:
    squares = tuple(map(int, action.replace("x", "-").split("-")))
    places = [BITS[square].bit_length() - 1 for square in squares]
    between = (1 << (a + b) // 2 for a, b in pairwise(places))
    return Path(squares, BITS[squares[0]], BITS[squares[-1]], sum(between) if "x" in action else 0)


def jumpers(down: int, up: int, theirs: int, empty: int) -> int:
    """Which of the pieces that may go `down`, and of those that may go `up`, can capture."""
    downwards = (empty >> 4 & theirs) >> 4 | (empty >> 5 & theirs) >> 5
    upwards = (empty << 4 & theirs) << 4 | (empty << 5 & theirs) << 5
    return down & downwards | up & upwards


def steppers(down: int, up: int, empty: int) -> int:
    return down & (empty >> 4 | empty >> 5) | up & (empty << 4 | empty << 5)


def steps(down: int, up: int, empty: int) -> list[str]:
    return [
        *_steps(down & empty >> 4, 4),
        *_steps(down & empty >> 5, 5),
        *_steps(up & empty << 4, -4),
        *_steps(up & empty << 5, -5),
    ]


def jumps(down: int, up: int, theirs: int, empty: int) -> list[str]:
    """Each is taken as far as it goes. A man has no way on from the far row: crowning ends it."""
    found: list[str] = []
    for piece in _each(jumpers(down, up, theirs, empty)):
        ways = DOWN * bool(piece & down) + UP * bool(piece & up)
        found += _go_on(str(SQUARES[piece]), piece, ways, theirs, empty | piece)
    return found


def squares_of(pieces: int) -> list[int]:
    return [SQUARES[piece] for piece in _each(pieces)]


@lru_cache(2**14)  # a few pieces at a time can go one way, so the same sets come again and again
def _steps(pieces: int, way: int) -> tuple[str, ...]:
    return tuple(f"{SQUARES[piece]}-{SQUARES[_shift(piece, way)]}" for piece in _each(pieces))


def _go_on(so_far: str, piece: int, ways: tuple[int, ...], theirs: int, empty: int) -> list[str]:
    longer: list[str] = []
    for way in ways:
        if (over := _shift(piece, way) & theirs) and (landing := _shift(over, way) & empty):
            longer += _go_on(f"{so_far}x{SQUARES[landing]}", landing, ways, theirs ^ over, empty)
    return longer or [so_far]


def _shift(pieces: int, way: int) -> int:
    return pieces << way if way > 0 else pieces >> -way


def _each(pieces: int) -> list[int]:
    found = []
    while pieces:
        found.append(lowest := pieces & -pieces)
        pieces ^= lowest
    return found
