"""Reads a board in whatever form a client keeps it. docs/boards.md states the rules.

Every way to lay out what was sent is tried, and all those that make a board must make the same one.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.looks import Mark
from bestmove.games.interface.notation import AnyNotation, Marks
from bestmove.games.interface.text import plain
from bestmove.games.reading.drawings import MAX_LINES, layouts_of, untrimmed
from bestmove.games.reading.marks import Reader, read_marks
from bestmove.games.reading.shapes import Layout, Rows, shape_of

MAX_SIZE = 4096  # characters of a string, or items of an array


def read_board(
    game: AnyNotation, sent: object, marks: Marks | None, by_custom: Reader, *, spaces: bool = True
) -> list[Mark]:
    """Read the mark on each cell, by the client's `marks` if given, or else with `by_custom`."""
    interpret, shape = by_custom if marks is None else read_marks(game, marks), shape_of(game)
    tried = _ways(game, sent := unpack(sent))
    layouts = [each for each in shape.fit(tried) if spaces or not each.spaced]
    faults: list[InvalidState] = []

    def boards(layouts: Iterable[Layout]) -> Iterable[list[Mark]]:
        for layout in layouts:
            try:
                yield interpret(layout)
            except InvalidState as fault:
                faults.append(fault)

    if not (found := list(boards(layouts))):
        raise faults[0] if faults else shape.misfit(tried)
    if isinstance(sent, list) and len(sent) < len(game.cells):
        sent = "\n".join(map(str, sent))  # a list of rows, which may be trimmed as a drawing's are
    if isinstance(sent, str) and any(layout.spaced for layout in layouts):
        found += boards(shape.fit(chain.from_iterable(map(layouts_of, untrimmed(sent)))))
    if rivals := [board for board in found if board != found[0]]:
        one, other = ("".join(game.glyphs[mark] for mark in b) for b in (found[0], rivals[0]))
        raise InvalidState(
            f"This board can be read as {one} or as {other}. Send an array of cells."
        )
    return found[0]


def unpack(sent: object) -> object:
    """Turn a NumPy array or JSON text of an array into a list, and normalise other text."""
    if not isinstance(sent, str):
        return sent.tolist() if isinstance(sent, np.ndarray) else sent
    if (text := _read_text(sent)).lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _ways(game: AnyNotation, sent: object) -> list[Rows]:
    """Every way to split what was sent into rows of cells. A lone row is the whole board."""
    if isinstance(sent, str):
        return list(layouts_of(sent))
    if not isinstance(sent, Sequence):
        raise InvalidState(
            f"A {game.id} state is a string such as {quote(game.write(game.opening))} or an "
            f"array, not {quote(sent)}. Leave it out for the opening position."
        )
    _limit(len(sent))
    if len(sent) == len(game.cells) or not all(isinstance(row, Sequence) for row in sent):
        return [[sent]]
    _limit(sum(map(len, sent)))
    if not all(isinstance(row, str) for row in sent):
        return [sent]
    return [[sent], *(layouts_of(_read_text("\n".join(sent))) if len(sent) <= MAX_LINES else ())]


def _read_text(sent: str) -> str:
    _limit(len(sent))
    _limit(len(text := plain(sent)))  # one character may stand for several
    return text


def _limit(size: int) -> None:
    if size > MAX_SIZE:
        raise InvalidState(f"A state has up to {MAX_SIZE} characters or items; this has {size}.")
