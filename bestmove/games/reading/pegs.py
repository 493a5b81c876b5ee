"""Which of a solitaire board's two marks is the peg."""

from bestmove.errors import InvalidState
from bestmove.games.interface import Mark
from bestmove.games.reading.shapes import Layout
from bestmove.games.reading.tokens import BLANK, SPACE, Token, show

HOLE, EITHER, PEG = range(3)
FULLNESS = {
    **dict.fromkeys(["0", "-1", BLANK, SPACE, *"._-eh□⬜", "hole"], HOLE),
    **dict.fromkeys("o○◯◦⚪·", EITHER),
    **dict.fromkeys([*"1x*p#@●•⬤⚫■", "peg"], PEG),
}
WAY_OUT = "Send 1 for a peg and 0 for a hole."


def read_pegs(layout: Layout) -> list[Mark]:
    """1 for each peg and 0 for each hole. Of two marks, the fuller is the peg."""
    kinds: dict[str, Token] = {str(mark): mark for mark in layout.marks}
    if strangers := [mark for kind, mark in kinds.items() if kind not in FULLNESS]:
        raise InvalidState(f"{layout.where(strangers[0])}, which is no peg and no hole. {WAY_OUT}")
    emptiest, *others = sorted(kinds, key=FULLNESS.__getitem__)
    if len(others) > 1:
        raise InvalidState(f"{layout.where(*[*kinds.values()][:3])}: three marks. {WAY_OUT}")
    if others and FULLNESS[others[0]] == FULLNESS[emptiest]:
        raise InvalidState(f"{layout.where(*kinds.values())}: which is the peg? {WAY_OUT}")
    if not others and FULLNESS[emptiest] != HOLE and emptiest != "1":
        raise InvalidState(f"Every cell holds {show(emptiest)}, so none is a hole. {WAY_OUT}")
    peg = others[0] if others else "1"

    fillers = {str(filler): filler for filler in layout.fillers}
    if peg in fillers or len(fillers) > 1:
        found = " and ".join(sorted(map(show, fillers.values()))[:3])
        raise InvalidState(
            f"Outside the board there is {found}. Fill that with one mark that is not the peg, "
            "and check that this is the right game."
        )
    return [int(str(mark) == peg) for mark in layout.marks]
