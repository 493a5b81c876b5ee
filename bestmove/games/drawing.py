"""Draws a board as text."""

import re
from collections.abc import Container

from bestmove.games.interface import A, Game, S

LETTERED = re.compile(r"[a-z][0-9]+")


def draw(game: Game[S, A], state: S, marked: Container[int] = ()) -> str:
    """The board with its cells' names, and with `marked` cells in brackets."""
    places = [(cell.row, cell.column) for cell in game.cells]
    glyphs = {
        place: f"[{game.glyphs[mark]}]" if index in marked else game.glyphs[mark]
        for index, (place, mark) in enumerate(zip(places, game.board(state), strict=True))
    }
    rows, columns = (sorted(set(along)) for along in zip(*places, strict=True))
    lines = [[glyphs.get((row, column), "") for column in columns] for row in rows]
    names = {place: cell.name for place, cell in zip(places, game.cells, strict=True)}
    if not all(LETTERED.fullmatch(cell.name) for cell in game.cells):  # a key goes beside it
        for row, line in zip(rows, lines, strict=True):
            line += ["", *(names.get((row, column), "") for column in columns)]
    else:
        letters = {column: name[0] for (_, column), name in names.items()}
        numbers = {row: name[1:] for (row, _), name in names.items()}
        lines = [[numbers[row], *line] for row, line in zip(rows, lines, strict=True)]
        lines.insert(0, ["", *(letters[column] for column in columns)])
    return "\n".join("".join(text.center(3) for text in line).rstrip() for line in lines)
