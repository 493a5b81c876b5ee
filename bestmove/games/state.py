"""The state of a game whose rules are a compiled `Position`."""

from typing import NamedTuple


class State(NamedTuple):
    board: bytes  # the position's own record of its pieces
    turn: int  # 0 for the side that starts the game
    key: int  # a 64-bit hash of all that makes two positions the same
    clock: int  # plies since the last move that cannot be taken back
    past: tuple[int, ...]  # the keys of the positions since that move, where known
