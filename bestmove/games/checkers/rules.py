"""The `Game` for checkers. Move generation is in `board.pyx`."""

from itertools import pairwise, starmap
from pathlib import Path
from types import MappingProxyType

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.checkers import board, notation
from bestmove.games.compiled import CompiledGame
from bestmove.games.interface.looks import Cell, Mark
from bestmove.games.interface.notation import Marks
from bestmove.games.interface.settings import Budget, Exam, Tuning
from bestmove.games.reading.boards import unpack
from bestmove.games.reading.marks import check_marks
from bestmove.games.reading.turns import check_turn
from bestmove.games.state import State

MOST_PIECES = 12
CROWNING = {"black": (29, 30, 31, 32), "white": (1, 2, 3, 4)}


class Checkers(CompiledGame):
    id = "checkers"
    title = "Checkers"
    folder = Path(__file__).parent
    players = ("black", "white")
    cells = tuple(Cell(str(n + 1), n // 4, 2 * (n % 4) + 1 - n // 4 % 2) for n in range(32))
    glyphs = {None: ".", "b": "b", "w": "w", "B": "B", "W": "W"}  # noqa: RUF012
    opening = board.set_up([*"b" * MOST_PIECES, *[None] * 8, *"w" * MOST_PIECES], 0)
    features = 128
    material = tuple(np.repeat([1, 1.5, -1.5, -1], 32).tolist())
    length = 30
    budget = Budget(default=150_000, max=5_000_000, match_share=0.01)
    tuning = Tuning(reductions=True, steepness=2.5, level_noise=2.5, decided=0.9)
    exam = Exam(folder / "exam.csv", tolerance=None, floor=0.7)

    variant_tag = (
        rf"{CompiledGame.variant_tag}|english|american"
        r"|((english|american|straight) )?checkers|(english|american) draughts"
    )
    game_type_tag = r"21\b.*"
    record_tags = MappingProxyType({"GameType": "21"})  # PDN's default is international draughts
    resigns = later_moves_settle = True

    def searchable(self, state: State) -> board.CheckersPosition:
        return board.CheckersPosition(state, self.claims)

    def random_endgame(self, rng: "np.random.Generator") -> State:
        fewer = int(rng.choice([1, 2, 2, 2, 3, 4]))
        sides = "b" * (fewer + int(rng.choice([0, 1, 1, 1]))) + "w" * fewer
        kings = rng.choice([0.5, 1])
        pieces: list[Mark] = [None] * len(self.cells)
        for side, cell in zip(sides, rng.permutation(len(pieces)).tolist(), strict=False):
            crowned = rng.random() < kings or cell + 1 in CROWNING[self.players[side == "w"]]
            pieces[cell] = side.upper() if crowned else side
        return board.set_up(pieces, int(rng.integers(2)))

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> State:
        check_marks(self, marks)
        if isinstance(sent := unpack(sent), str):
            pieces, turn = notation.read_fen(sent)
        elif player is not None and isinstance(sent, list) and self._is_board(sent):
            pieces, turn = sent, notation.read_side(player)
        else:
            raise InvalidState(
                f"A checkers state is a PDN FEN, {notation.EXAMPLE}, not {quote(sent)}. A `board` "
                "of 32 marks does not say whose turn it is, so it needs `player` too."
            )
        check_turn(turn, player)
        for side in self.players:
            _check_pieces(pieces, side, turn)
        return board.set_up(pieces, self.players.index(turn))

    def _is_board(self, sent: list[object]) -> bool:
        known = list(self.glyphs)  # what was sent may not be hashable
        return len(sent) == len(self.cells) and all(mark in known for mark in sent)

    def write(self, state: State) -> str:
        pieces = [
            (mark.lower(), f"K{cell}" if mark.isupper() else str(cell))
            for cell, mark in enumerate(board.marks(state), 1)
            if isinstance(mark, str)
        ]
        white, black = (",".join(name for owner, name in pieces if owner == side) for side in "wb")
        return f"{'BW'[state.turn]}:W{white}:B{black}"

    def board(self, state: State) -> list[Mark]:
        return board.marks(state)

    def name(self, state: State, action: str) -> str:
        return action

    def path(self, state: State, action: str) -> dict[str, int | list[int]]:
        squares = notation.squares_in(action)
        first, *via, last = (square - 1 for square in squares)
        jumped = starmap(board.between, pairwise(squares)) if "x" in action else ()
        taken = sorted(square - 1 for square in jumped)
        over = {"over": taken[0]} if len(taken) == 1 else {}
        return {"from": first, **over, "to": last, "via": via, "captured": taken}

    def meanings(self, state: State, typed: str) -> list[str]:
        return notation.meanings(typed.lower(), self.actions(state))


def _check_pieces(pieces: list[Mark], side: str, turn: str) -> None:
    """Raise `InvalidState` if no game could leave this side with these pieces."""
    man = side[0]
    if (held := pieces.count(man) + pieces.count(man.upper())) > MOST_PIECES:
        raise InvalidState(f"A side has up to {MOST_PIECES} pieces; {side} has {held}.")
    if square := next((each for each in CROWNING[side] if pieces[each - 1] == man), None):
        raise InvalidState(
            f"A {side} man on square {square} would have been crowned. Write it as K{square}. "
            "Black starts on 1 to 12, and White on 21 to 32."
        )
    if not held and side != turn:
        raise InvalidState(f"It cannot be {turn}'s turn: {side} has no piece to have moved.")
