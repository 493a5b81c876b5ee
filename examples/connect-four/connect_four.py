"""Connect Four: drop a disc into a column, and make a line of four."""

from collections.abc import Sequence
from typing import NamedTuple

from bestmove import Cell, InvalidState, TwoPlayerGame

ROWS, COLUMNS = 6, 7
OPPONENT = {"red": "yellow", "yellow": "red"}
LINES = [
    [COLUMNS * (row + step * down) + column + step * right for step in range(4)]
    for row in range(ROWS)
    for column in range(COLUMNS)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 3 * down < ROWS and 0 <= column + 3 * right < COLUMNS
]
THROUGH = [[line for line in LINES if cell in line] for cell in range(ROWS * COLUMNS)]

Discs = tuple[str | int | None, ...]  # row by row from the top; None is an empty cell


class State(NamedTuple):
    discs: Discs
    turn: str
    winner: str | None


class ConnectFour(TwoPlayerGame[State, int]):
    id = "connect-four"
    title = "Connect Four"
    players = ("red", "yellow")
    cells = tuple(Cell.at(row, column) for row in range(ROWS) for column in range(COLUMNS))
    glyphs = {None: ".", "red": "r", "yellow": "y"}  # noqa: RUF012
    opening = State((None,) * ROWS * COLUMNS, "red", None)
    symmetries = (lambda row, column: (row, COLUMNS - 1 - column),)
    budget = 25_000  # positions for a move; without it, bestmove aims at 100 ms

    def actions(self, state: State) -> list[int]:
        """The columns that have room, counted from 0."""
        return [] if state.winner else [at for at in range(COLUMNS) if not state.discs[at]]

    def apply(self, state: State, action: int) -> State:
        cell = action + COLUMNS * (state.discs[action::COLUMNS].count(None) - 1)
        discs = (*state.discs[:cell], state.turn, *state.discs[cell + 1 :])
        won = has_line(discs, state.turn, THROUGH[cell])
        return State(discs, OPPONENT[state.turn], state.turn if won else None)

    def outcome(self, state: State) -> str | None:
        return state.winner or ("draw" if all(state.discs[:COLUMNS]) else None)

    def ending(self, state: State) -> str | None:
        return "line" if state.winner else super().ending(state)

    def turn(self, state: State) -> str:
        return state.turn

    def board(self, state: State) -> list[str | int | None]:
        return list(state.discs)

    def set_up(self, board: Sequence[str | int | None], player: str) -> State:
        """The discs show whose turn it is, so bestmove can check `player` against that."""
        discs, lead = tuple(board), board.count("red") - board.count("yellow")
        if lead not in (0, 1):
            raise InvalidState("Red starts, so it has as many discs as yellow, or one more.")
        if any(disc and not below for disc, below in zip(discs, discs[COLUMNS:], strict=False)):
            raise InvalidState("A disc has an empty cell under it. Rows go from the top down.")
        turn = self.players[lead]
        if has_line(discs, turn, LINES):
            raise InvalidState(f"Play went on after {turn} had won.")
        won = has_line(discs, OPPONENT[turn], LINES)
        return State(discs, turn, OPPONENT[turn] if won else None)

    def name(self, state: State, action: int) -> str:
        return "abcdefg"[action]

    def highlights(self, state: State) -> dict[str, list[int]]:
        lines = (
            [x for x in LINES if has_line(state.discs, state.winner, [x])] if state.winner else []
        )
        return {"winning_cells": sorted({cell for line in lines for cell in line})}


def has_line(discs: Discs, player: str, lines: list[list[int]]) -> bool:
    return any(discs[a] == discs[b] == discs[c] == discs[d] == player for a, b, c, d in lines)
