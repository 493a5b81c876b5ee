"""Reads solitaire's moves, and which of a board's two marks is the peg."""

import re
from itertools import pairwise

from bestmove.games.interface.looks import Mark
from bestmove.games.interface.text import bare_move
from bestmove.games.reading.marks import unclear
from bestmove.games.reading.shapes import Layout
from bestmove.games.reading.tokens import BLANK

HOLE, EITHER, PEG = range(3)
FULLNESS = {
    **dict.fromkeys(["0", "-1", BLANK, *"._-eh□⬜", "hole"], HOLE),
    **dict.fromkeys("o○◯◦⚪·", EITHER),
    **dict.fromkeys([*"1x*p#@●•⬤⚫■", "peg"], PEG),
}
# Some programs draw these pairs the other way round, and their opening would be a solved board.
REVERSIBLE = [{"o", other} for other in "x*#."]
HOLE_NAME = "[a-z][0-9]{1,2}"
JUMPS = re.compile(rf"{HOLE_NAME}(?:\s*[-x×:]?\s*{HOLE_NAME})+")  # noqa: RUF001


def read_jumps(typed: str) -> list[str]:
    """Split a multi-jump such as `d2-d4-f4` into single jumps. Other text is left as it is."""
    if not JUMPS.fullmatch(text := bare_move(typed).lower()):
        return [typed]
    return list(map("-".join, pairwise(re.findall(HOLE_NAME, text))))


def read_pegs(layout: Layout) -> list[Mark]:
    """Read 1 for each peg and 0 for each hole. Of two marks, the more solid is the peg."""
    kinds = {"0", "1"} if layout.kinds.keys() <= {"0", "1"} else set(layout.kinds)
    if len(kinds) == 2 and kinds <= FULLNESS.keys():
        hole, peg = sorted(kinds, key=FULLNESS.__getitem__)
        reversible = kinds in REVERSIBLE and layout.marks.count(peg) == 1
        if FULLNESS[hole] < FULLNESS[peg] and not reversible:
            layout.check_fillers(peg)
            return [int(mark == peg) for mark in layout.marks]
    raise unclear(layout, ("peg", "hole"), layout.commonest)
