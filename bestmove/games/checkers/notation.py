"""Reads positions and moves in Portable Draughts Notation, as people paste and type it."""

import re
from collections.abc import Sequence

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.text import bare_move

SIDES = {"B": "black", "W": "white"}
EXAMPLE = "such as 'B:W21,22:B1,K5'"
TAG = re.compile(r"""\[?(?:FEN)?["“”']?(.*?)\.?["“”']?\]?""")
PIECES = re.compile(r"(K?)([0-9]{1,3})(?:-K?([0-9]{1,3}))?")
COUNTER = re.compile(r"[HF][0-9]+")  # some programs add the half-move clock and the move's number
MOVE = re.compile(r"[0-9]{1,2}(?:(?:\s*[-x×:]\s*|\s+)[0-9]{1,2}){1,12}")  # noqa: RUF001


def read_fen(sent: str) -> tuple[list[Mark], str]:
    """Parse a PDN FEN into the piece on each square and the side to move."""
    text = sent.upper()
    if parted := re.search(r"(?<![0-9])[0-9]+\s+K?[0-9]+", text):
        raise InvalidState(f"Squares are parted by commas, which {quote(parted[0])} lacks.")
    tagged = TAG.fullmatch("".join(text.split()))
    turn, *fields = tagged[1].rstrip(":").split(":") if tagged else [""]
    if turn not in SIDES:
        raise InvalidState(
            f"A checkers state is a PDN FEN, {EXAMPLE}. It starts with the side to move, B or W, "
            f"and not with {quote(turn)}."
        )
    lists = [field for field in fields if not COUNTER.fullmatch(field)]
    if sorted(field[:1] for field in lists) != list(SIDES):
        raise InvalidState(
            f"After the side to move come White's squares and Black's, each once: {EXAMPLE}."
        )
    board: list[Mark] = [None] * 32
    for field in lists:
        for entry in filter(None, field[1:].split(",")):
            _place(board, field[0], entry)
    return board, SIDES[turn]


def read_side(player: str) -> str:
    """The side with this name or initial."""
    for side in SIDES.values():
        if player.strip().lower() in (side, side[0]):
            return side
    raise InvalidState(f"The player is 'black' or 'white', not {quote(player)}.")


def _place(board: list[Mark], side: str, entry: str) -> None:
    found = PIECES.fullmatch(entry)
    first, last = (int(found[2]), int(found[3] or found[2])) if found else (0, 0)
    if not (found and 1 <= first <= last <= len(board)):
        raise InvalidState(
            f"{SIDES[side].capitalize()}'s squares have {quote(entry)}. Each is a number from 1 "
            "to 32, with a K before it for a king, or a range such as 1-12."
        )
    for square in range(first, last + 1):
        if board[square - 1]:
            raise InvalidState(f"Square {square} is given twice.")
        board[square - 1] = side if found[1] else side.lower()


def squares_in(move: str) -> list[int]:
    return list(map(int, re.findall("[0-9]+", move)))


def meanings(typed: str, legal: Sequence[str]) -> list[str]:
    """The legal actions that `typed` could mean. A multiple jump may omit its middle squares."""
    if not (found := MOVE.fullmatch(bare_move(typed))):
        return []
    named, paths = squares_in(found[0]), {action: squares_in(action) for action in legal}
    whole = [action for action, squares in paths.items() if squares == named]
    return whole or [action for action, squares in paths.items() if _shortens(named, squares)]


def _shortens(named: Sequence[int], squares: Sequence[int]) -> bool:
    on_the_way = iter(squares[1:-1])
    same_ends = (named[0], named[-1]) == (squares[0], squares[-1])
    return same_ends and all(square in on_the_way for square in named[1:-1])
