"""Reads the cells of a board that a client sent."""

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface import AnyGame, Mark


def read_board(game: AnyGame, sent: object, marks: dict[str, Mark]) -> list[Mark]:
    """One mark for each cell, from a string or a flat array.

    `marks` maps each character of the canonical string to what a `board` array holds for it.
    Either spelling is read in either place.
    """
    if isinstance(sent, str):
        sent = list(sent.strip())
    elif isinstance(sent, np.ndarray):
        sent = sent.tolist()
    if not isinstance(sent, list | tuple):
        raise InvalidState(
            f"A {game.id} state is a string such as {quote(game.write(game.opening))} or a flat "
            f"array, not {quote(sent)}. Leave it out for the opening position."
        )
    if any(isinstance(item, list | tuple | dict) for item in sent):
        raise InvalidState(f"Send a {game.id} board as one flat array of {len(game.cells)} cells.")
    if len(sent) != len(game.cells):
        raise InvalidState(
            f"A {game.id} board has {len(game.cells)} cells; this one has {len(sent)}."
        )

    spellings: dict[object, Mark] = {}
    for character, mark in marks.items():
        spellings |= {character: mark, character.upper(): mark, mark: mark}
    for cell, item in zip(game.cells, sent, strict=True):
        if item not in spellings:
            raise InvalidState(
                f"Cell {cell.name} holds {quote(item)}. A {game.id} cell is one of "
                f"{', '.join(map(quote, marks))} in a string, or "
                f"{', '.join(map(quote, marks.values()))} in an array."
            )
    return [spellings[item] for item in sent]
