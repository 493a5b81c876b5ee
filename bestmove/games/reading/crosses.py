"""Which marks of a tic-tac-toe board are x, o and empty."""

import re

from bestmove.errors import InvalidState
from bestmove.games.interface import Mark
from bestmove.games.reading.shapes import Layout
from bestmove.games.reading.tokens import BLANK, SPACE, Token

LETTERS = dict.fromkeys("x\N{MULTIPLICATION SIGN}✕✖✗✘❌", "x") | dict.fromkeys("o○◯⭕", "o")
FAINT = {BLANK, SPACE, *"._-"}  # no player has one of these for a mark
EMPTY = {*FAINT, *"+?*#~·•□⬜⬛eb"}
USUAL_O = {"-1", "2", "4"}  # with no 1 beside it, another number might be either side
WAY_OUT = 'Send "x", "o", and "." or null for an empty cell.'


def read_crosses(layout: Layout) -> list[Mark]:
    kinds = list(dict.fromkeys(layout.marks))
    letters = [mark for mark in kinds if mark in LETTERS]
    blanks = [mark for mark in kinds if mark in EMPTY]
    numbers = [mark for mark in kinds if re.fullmatch("-?[0-9]+", str(mark))]
    if strangers := [mark for mark in kinds if mark not in (*letters, *blanks, *numbers)]:
        raise InvalidState(f"{layout.where(strangers[0])}, which is no mark. {WAY_OUT}")
    if SPACE in blanks and (others := [mark for mark in blanks if mark not in (SPACE, BLANK)]):
        raise InvalidState(f"{layout.where(SPACE, others[0])}: is the space a cell? {WAY_OUT}")
    if len(blanks) > 1 and not FAINT.issuperset(blanks):
        raise InvalidState(f"{layout.where(*blanks[:3])}: which is an empty cell? {WAY_OUT}")

    if not numbers or (not blanks and _numbered(layout.marks)):
        sides = LETTERS
    elif letters:
        sides = _letters_among(layout, numbers, blanks)
    else:
        sides = _numbers(layout, numbers, blanks)
    return [sides.get(str(mark)) for mark in layout.marks]


def read_crosses_before_turn(layout: Layout) -> list[Mark]:
    """Among spaces that are cells, a last letter may be one more mark."""
    if SPACE in layout.marks:
        raise InvalidState("Where spaces are cells, say who is to move in `player`.")
    return read_crosses(layout)


def _numbered(marks: list[Token]) -> bool:
    """Whether each empty cell holds its own number. A lone character 0 shows no such thing."""
    rest = {cell: mark for cell, mark in enumerate(marks) if mark not in LETTERS}
    return rest != {0: "0"} and any(
        all(str(mark) == str(cell + first) for cell, mark in rest.items()) for first in (0, 1)
    )


def _letters_among(layout: Layout, numbers: list[Token], blanks: list[Token]) -> dict[str, str]:
    if numbers == [0] and not blanks:
        return LETTERS
    if strays := [number for number in numbers if str(number) != "0"]:
        raise InvalidState(
            f"{layout.where(strays[0])} among letters. Empty cells may hold their numbers, if all "
            "do, counting in reading order from 0 or from 1."
        )
    raise InvalidState(f"{layout.where(numbers[0])} among letters: is it o, or empty? {WAY_OUT}")


def _numbers(layout: Layout, numbers: list[Token], blanks: list[Token]) -> dict[str, str]:
    kinds = {str(number): number for number in numbers}
    if blanks and "0" in kinds:
        raise InvalidState(f"{layout.where(kinds['0'], blanks[0])}: is 0 a player? {WAY_OUT}")
    others = [kind for kind in kinds if kind not in ("0", "1")]
    if len(others) > 1 or not ("1" in kinds or USUAL_O.issuperset(others)):
        raise InvalidState(
            f"{layout.where(*(kinds[kind] for kind in others[:2]))}. In numbers, 1 is x, 0 is "
            "empty, and one other, such as -1 or 2, is o."
        )
    return {"1": "x"} | dict.fromkeys(others, "o")
