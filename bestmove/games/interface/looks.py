"""What a game's board looks like, for frontends and for a terminal."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from string import ascii_lowercase
from types import MappingProxyType
from typing import Generic, NamedTuple, TypeAlias

from bestmove.games.interface.rules import A, S

Mark: TypeAlias = int | str | None
"""What stands on one cell of a `board`."""

LETTERED = re.compile(r"[a-z][0-9]+")


class Cell(NamedTuple):
    name: str
    row: int  # 0 is the top
    column: int  # 0 is the left

    @classmethod
    def at(cls, row: int, column: int) -> "Cell":
        return cls(f"{ascii_lowercase[column]}{row + 1}", row, column)


class Looks(ABC, Generic[S, A]):
    title: str
    cells: tuple[Cell, ...]  # in reading order
    grid = "square"  # or `triangular`: each row is drawn half a cell left of the one above
    glyphs: Mapping[Mark, str]  # how each mark is drawn in a terminal
    goals: Sequence[int] = ()  # the cells in which a puzzle's last piece may end
    puzzles: Mapping[str, S] = MappingProxyType({})  # well-known positions, by name

    @abstractmethod
    def board(self, state: S) -> list[Mark]:
        """What stands on each of `cells`."""

    @abstractmethod
    def path(self, state: S, action: A) -> Mapping[str, int | list[int]]:
        """The cells that a legal action goes `from`, `over` and `to`, where those apply."""

    def highlights(self, state: S) -> dict[str, list[int]]:
        """Named groups of cells that a frontend may want to point out."""
        return {}

    def picture(self, state: S) -> str | None:
        """The position drawn in text, in a game that has no `cells`."""
        return None


def draw(game: Looks[S, A], state: S, marked: Container[int] = ()) -> str:
    """The board with its cells' names, and with `marked` cells in brackets."""
    if not game.cells:
        return game.picture(state) or ""
    places = [(cell.row, cell.column) for cell in game.cells]
    glyphs = {
        place: f"[{game.glyphs[mark]}]" if index in marked else game.glyphs[mark]
        for index, (place, mark) in enumerate(zip(places, game.board(state), strict=True))
    }
    rows, columns = (sorted(set(along)) for along in zip(*places, strict=True))
    lines = [[glyphs.get((row, column), "") for column in columns] for row in rows]
    names = {place: cell.name for place, cell in zip(places, game.cells, strict=True)}
    if not all(LETTERED.fullmatch(cell.name) for cell in game.cells):  # show the names alongside
        for row, line in zip(rows, lines, strict=True):
            line += ["", *(names.get((row, column), "") for column in columns)]
    else:
        letters = {column: name[0] for (_, column), name in names.items()}
        numbers = {row: name[1:] for (row, _), name in names.items()}
        lines = [[numbers[row], *line] for row, line in zip(rows, lines, strict=True)]
        lines.insert(0, ["", *(letters[column] for column in columns)])
    return "\n".join("".join(text.center(3) for text in line).rstrip() for line in lines)
