"""The boards. In a drawing, `o` is a peg and `.` is the hole that starts empty."""

from dataclasses import dataclass, field
from pathlib import Path

from bestmove.games.grids import SQUARE, TRIANGULAR, Place

ANYWHERE = "any"


@dataclass(frozen=True)
class Board:
    id: str
    title: str
    drawing: tuple[str, ...]
    goal: str | None = None  # a hole's name, or ANYWHERE; None is the hole that starts empty
    directions: tuple[Place, ...] = SQUARE  # in the order of actions
    other_ids: tuple[str, ...] = ()
    floor: float = 0.5  # the least grade that is served: above what an untrained network scores
    built_in: bool = True
    puzzles: dict[str, str] = field(default_factory=dict)  # name → state

    @property
    def folder(self) -> Path | None:
        name = "english" if self.id == "solitaire" else self.id.removeprefix("solitaire-")
        return Path(__file__).with_name(name) if self.built_in else None

    @property
    def places(self) -> list[Place]:
        rows = enumerate(self.drawing)
        return [(row, at) for row, holes in rows for at, hole in enumerate(holes) if hole != " "]


BOARDS = (
    Board(
        "solitaire",
        "English solitaire",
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
        puzzles={
            "cross": "000010001110000010000001000000000",
            "plus": "000010000100001111100001000010000",
            "fireplace": "111111001110000101000000000000000",
            "pyramid": "000010001110001111101111111000000",
            "arrow": "010111011111000010000001000111111",
            "diamond": "010111011111011101110111110111010",
        },
    ),
    Board(
        "solitaire-french",
        "French solitaire",
        (
            "  .oo  ",
            " ooooo ",
            "ooooooo",
            "ooooooo",
            "ooooooo",
            " ooooo ",
            "  ooo  ",
        ),
        goal=ANYWHERE,
    ),
    Board(
        "solitaire-wiegleb",
        "Wiegleb solitaire",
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
        "Asymmetric solitaire",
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
        "Diamond solitaire",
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
        goal=ANYWHERE,
    ),
    Board(
        "solitaire-triangle",
        "Triangle solitaire",
        (
            ".",
            "oo",
            "ooo",
            "oooo",
            "ooooo",
        ),
        goal=ANYWHERE,
        directions=TRIANGULAR,
        floor=0.8,  # search alone solves most of so small a board
    ),
)
