"""Draws a board as text."""

from collections.abc import Container

from bestmove.games.interface import A, Game, S


def draw(game: Game[S, A], state: S, marked: Container[int] = ()) -> str:
    """The board between its column letters and row numbers, with `marked` cells in brackets."""
    letters = {cell.column: cell.name[0] for cell in game.cells}
    numbers = {cell.row: cell.name[1:] for cell in game.cells}
    glyphs = {
        (cell.row, cell.column): f"[{game.glyphs[mark]}]" if index in marked else game.glyphs[mark]
        for index, (cell, mark) in enumerate(zip(game.cells, game.board(state), strict=True))
    }
    columns = sorted(letters)
    rows = [["", *(letters[column] for column in columns)]]
    rows += [
        [number, *(glyphs.get((row, column), "") for column in columns)]
        for row, number in numbers.items()
    ]
    return "\n".join("".join(text.center(3) for text in row).rstrip() for row in rows)
