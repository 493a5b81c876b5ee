"""Reads a solitaire board from its TOML file. docs/own-games.md describes the format."""

import re
from collections.abc import Callable
from textwrap import dedent
from typing import TypeAlias

from bestmove.errors import InvalidGame, quote
from bestmove.games import grids
from bestmove.games.interface.looks import Cell
from bestmove.games.interface.text import plain
from bestmove.games.reading.game_files import GameFile
from bestmove.games.solitaire.boards import ANYWHERE, Board

KEYS = ("title", "drawing", "goal", "grid")
GRIDS = {"square": grids.SQUARE, "triangular": grids.TRIANGULAR}
MAX_HOLES, MAX_SIDE = 64, 26

Blame: TypeAlias = Callable[[str, str, int | None], InvalidGame]
"""Makes the error for a key, a cause, and perhaps a row of the drawing."""


def read_board_file(file: GameFile) -> Board:
    file.require_keys(KEYS)
    table, blame = file.table, file.blame
    if not (directions := GRIDS.get(table.get("grid", "square").strip().lower())):
        raise blame("grid", f"`grid` is {' or '.join(GRIDS)}, not {quote(table['grid'])}", None)
    rows, first = _read_drawing(table.get("drawing", ""), blame)
    goal = table["goal"].strip().lower() if "goal" in table else None
    board = Board(file.id, file.title, rows, goal, directions, floor=0, built_in=False)
    _check_playable(board, first, blame)
    return board


def _read_drawing(drawing: str, blame: Blame) -> tuple[tuple[str, ...], int]:
    """The drawing's rows without their margin, and the number of blank lines above them."""
    lines = [line.rstrip() for line in plain(drawing).lower().splitlines()]
    for row, line in enumerate(lines):
        if stranger := re.search("[^o. ]", line):
            cause = "use `o` for a peg, `.` for an empty hole and a space for no hole"
            raise blame("drawing", f"the drawing has {quote(stranger[0])}; {cause}", row)
    if not any(lines):
        raise blame("drawing", "it needs a `drawing`, with `o` for a peg and `.` for a hole", None)
    rows = tuple(dedent("\n".join(lines)).strip("\n").split("\n"))
    first, holes = [*map(bool, lines)].index(True), 0
    for row, line in enumerate(rows):
        if (holes := holes + len(line.replace(" ", ""))) > MAX_HOLES:
            raise blame("drawing", f"a board has up to {MAX_HOLES} holes", first + row)
        if max(len(line), row + 1) > MAX_SIDE:
            raise blame("drawing", f"a board has up to {MAX_SIDE} rows and columns", first + row)
    return rows, first


def _check_playable(board: Board, first: int, blame: Blame) -> None:
    cells, holes = (
        [Cell.at(*place) for place in board.places],
        "".join(board.drawing).replace(" ", ""),
    )
    jumps = list(grids.threes(board.places, board.directions))
    for at in sorted(set(range(len(cells))).difference(*jumps)):
        cause = "Draw holes side by side, and a triangle with its rows pushed to the left"
        raise blame("drawing", f"no jump touches {cells[at].name}. {cause}", first + cells[at].row)
    if not any([holes[at] for at in jump] == [*"oo."] for jump in jumps):
        raise blame("drawing", "no peg can jump at the start. Mark an empty hole with `.`", None)
    if board.goal is None and holes.count(".") > 1:
        raise blame(
            "drawing",
            "several holes start empty, so it needs a `goal`. Outside the board, use spaces",
            None,
        )
    if board.goal not in (None, ANYWHERE, *(cell.name for cell in cells)):
        cause = f"`goal` is `{ANYWHERE}` or a hole from {cells[0].name} to {cells[-1].name}"
        raise blame("goal", f"{cause}, not {quote(board.goal)}", None)
