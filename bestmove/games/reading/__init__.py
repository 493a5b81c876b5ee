"""Reads a board in whatever form a client keeps it. docs/boards.md states the rules.

Nothing is guessed: every way to lay out what was sent is tried, and all those that make a board
must make the same one.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface import AnyGame, Mark
from bestmove.games.reading.shapes import Layout, Rows, shape_of
from bestmove.games.reading.text import MAX_LINES, layouts_of
from bestmove.games.reading.tokens import plain

MAX_SIZE = 4096  # characters of a string, or items of an array


def read_board(
    game: AnyGame, sent: object, interpret: Callable[[Layout], list[Mark]]
) -> list[Mark]:
    """What stands on each cell. `interpret` knows what the game's marks mean."""
    shape, tried = shape_of(game), _ways(game, sent)
    boards: list[list[Mark]] = []
    faults: list[InvalidState] = []
    for layout in shape.fit(tried):
        try:
            if (board := interpret(layout)) not in boards:
                boards.append(board)
        except InvalidState as fault:
            faults.append(fault)
    if len(boards) > 1:
        one, other = ("".join(game.glyphs[mark] for mark in board) for board in boards[:2])
        raise InvalidState(f"This board can be read as {one} or as {other}. Send an array.")
    if not boards:
        raise faults[0] if faults else shape.misfit(tried)
    return boards[0]


def unpack(sent: object) -> object:
    """An array that came as JSON text, as in a query or a command. Other text is made plain."""
    if not isinstance(sent, str):
        return sent
    if (text := read_text(sent)).lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _ways(game: AnyGame, sent: object) -> list[Rows]:
    """The ways to see what was sent as rows of cells. One row is the whole board."""
    if isinstance(sent := unpack(sent), str):
        return list(layouts_of(sent))
    if isinstance(sent, np.ndarray):
        sent = sent.tolist()
    if not isinstance(sent, list | tuple):
        raise InvalidState(
            f"A {game.id} state is a string such as {quote(game.write(game.opening))} or an "
            f"array, not {quote(sent)}. Leave it out for the opening position."
        )
    return _ways_of_array(game, sent)


def _ways_of_array(game: AnyGame, items: Sequence[object]) -> list[Rows]:
    _limit(len(items))
    if len(items) == len(game.cells):
        return [[items]]
    if len(lines := [line for line in items if isinstance(line, str)]) == len(items):
        drawn = layouts_of(read_text("\n".join(lines))) if len(lines) <= MAX_LINES else []
        return [[items], *drawn]
    if len(rows := [row for row in items if isinstance(row, list | tuple | str)]) == len(items):
        _limit(sum(map(len, rows)))
        return [rows]
    return [[items]]


def read_text(sent: str) -> str:
    """Its plain form, if it is within the limit."""
    _limit(len(sent))
    _limit(len(text := plain(sent)))  # one character may stand for several
    return text


def _limit(size: int) -> None:
    if size > MAX_SIZE:
        raise InvalidState(f"A state has up to {MAX_SIZE} characters or items; this has {size}.")
