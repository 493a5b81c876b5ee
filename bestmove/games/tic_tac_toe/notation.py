"""Which marks of a tic-tac-toe board are x, o and empty, for a client that does not say."""

import re

from bestmove.games.interface.looks import Mark
from bestmove.games.reading.marks import unclear
from bestmove.games.reading.shapes import Layout
from bestmove.games.reading.tokens import BLANK

LETTERS = dict.fromkeys("x\N{MULTIPLICATION SIGN}✕✖✗✘❌", "x") | dict.fromkeys("o○◯⭕", "o")
FAINT = {BLANK, *"._-"}  # marks that never stand for a player
EMPTY = {*FAINT, *"+?*#~·•□⬜⬛eb"}
USUAL_O = {"-1", "2", "4"}  # numbers that are taken for o even on a board with no 1


def read_crosses(layout: Layout) -> list[Mark]:
    held = layout.kinds.keys() - _empty(layout)
    others = held - {"1"}
    numbers = len(others) < 2 and all(re.fullmatch("-?[1-9][0-9]*", other) for other in others)
    if held <= LETTERS.keys():
        return [LETTERS.get(mark) for mark in layout.marks]
    if numbers and ("1" in held or others <= USUAL_O):
        return ["x" if mark == "1" else "o" if mark in held else None for mark in layout.marks]
    empty, *sides = sorted(layout.commonest, key=LETTERS.__contains__)
    sides.sort(key=lambda kind: kind not in ("x", "1"))
    raise unclear(layout, ("empty", "x", "o"), [empty, *sides])


def _empty(layout: Layout) -> set[str]:
    """The kinds of mark that are sure to be an empty cell."""
    if blanks := layout.kinds.keys() & EMPTY:
        return blanks if len(blanks) == 1 or (blanks <= FAINT and not layout.spaced) else set()
    rest = {cell: mark for cell, mark in enumerate(layout.marks) if mark not in LETTERS}
    numbered = any(all(mark == str(at + first) for at, mark in rest.items()) for first in (0, 1))
    if numbered and rest != {0: "0"}:
        return set(rest.values())
    # a 0 may mean the letter O
    letter_o = layout.kinds.get("0") == "0" and layout.kinds.keys() & LETTERS
    return set() if letter_o else {"0"}
