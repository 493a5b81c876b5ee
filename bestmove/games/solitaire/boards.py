"""The boards. In a drawing, `o` is a peg and `.` is the hole that starts empty."""

from dataclasses import dataclass

from bestmove.games.grids import SQUARE, TRIANGULAR, Place


@dataclass(frozen=True)
class Board:
    id: str
    drawing: tuple[str, ...]
    ends_anywhere: bool = False  # otherwise the last peg must be in the hole that started empty
    directions: tuple[Place, ...] = SQUARE  # in the order of actions
    other_ids: tuple[str, ...] = ()


BOARDS = (
    Board(
        "solitaire",
        (
            "  ooo  ",
            "  ooo  ",
            "ooooooo",
            "ooo.ooo",
            "ooooooo",
            "  ooo  ",
            "  ooo  ",
        ),
        other_ids=("peg-solitaire",),
    ),
    Board(
        "solitaire-french",
        (
            "  .oo  ",
            " ooooo ",
            "ooooooo",
            "ooooooo",
            "ooooooo",
            " ooooo ",
            "  ooo  ",
        ),
        ends_anywhere=True,
    ),
    Board(
        "solitaire-wiegleb",
        (
            "   ooo   ",
            "   ooo   ",
            "   ooo   ",
            "ooooooooo",
            "oooo.oooo",
            "ooooooooo",
            "   ooo   ",
            "   ooo   ",
            "   ooo   ",
        ),
    ),
    Board(
        "solitaire-asymmetric",
        (
            "  ooo   ",
            "  ooo   ",
            "  ooo   ",
            "oooooooo",
            "ooo.oooo",
            "oooooooo",
            "  ooo   ",
            "  ooo   ",
        ),
    ),
    Board(
        "solitaire-diamond",
        (
            "    o    ",
            "   .oo   ",
            "  ooooo  ",
            " ooooooo ",
            "ooooooooo",
            " ooooooo ",
            "  ooooo  ",
            "   ooo   ",
            "    o    ",
        ),
        ends_anywhere=True,
    ),
    Board(
        "solitaire-triangle",
        (
            ".",
            "oo",
            "ooo",
            "oooo",
            "ooooo",
        ),
        ends_anywhere=True,
        directions=TRIANGULAR,
    ),
)
