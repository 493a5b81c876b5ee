"""How checkers is played, written and shown to a network."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.checkers import moves, notation
from bestmove.games.checkers.moves import BITS, BOARD, CROWNING, WIDTH, path_of, squares_of
from bestmove.games.interface import DRAW, Budget, Cell, Floats, Game, Mark, Marks, PassMark
from bestmove.games.reading import unpack
from bestmove.games.reading.marks import check_marks
from bestmove.games.reading.turns import check_turn

OPPONENT = {"black": "white", "white": "black"}
MOST_PIECES = 12
QUIET_PLIES = 80  # 40 moves each, with no capture and no man's move
REPETITIONS = 3

# A position packs into black men, black kings, white kings and white men. Read backwards, that is
# the same four for White, with the board turned round.
PACKED_BYTES = 18
COLUMNS = np.array([2 + WIDTH * part + BITS[n].bit_length() - 1 for part in range(4) for n in BITS])
BACKWARDS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class State(NamedTuple):
    mine: int  # the pieces of the side whose turn it is
    theirs: int
    kings: int  # of both
    turn: str
    # The positions before this one, back to the last capture or man's move: none earlier can recur.
    past: tuple[tuple[int, int, int, str], ...] = ()


class Checkers(Game[State, str]):
    id = "checkers"
    title = "Checkers"
    folder = Path(__file__).parent
    players = ("black", "white")
    cells = tuple(Cell(str(n + 1), n // 4, 2 * (n % 4) + 1 - n // 4 % 2) for n in range(32))
    glyphs = {None: ".", "b": "b", "w": "w", "B": "B", "W": "W"}  # noqa: RUF012
    opening = State(
        sum(BITS[n] for n in range(1, 13)), sum(BITS[n] for n in range(21, 33)), 0, "black"
    )
    features = 128
    material = tuple(np.repeat([1, 1.5, -1.5, -1], 32).tolist())
    length = 30
    budget = Budget(default=6_000, max=100_000)
    pass_mark = PassMark(floor=0.7, tolerance=0.03)

    def actions(self, state: State) -> list[str]:
        if _drawn(state):
            return []
        down, up, empty = _ways(state)
        return sorted(moves.jumps(down, up, state.theirs, empty) or moves.steps(down, up, empty))

    def apply(self, state: State, action: str) -> State:
        _, source, target, captured = path_of(action)
        mine, theirs, kings, turn, past = state
        if kings & source:
            past = () if captured else (*past, state[:4])
            kings = kings ^ source | target
        else:
            past = ()
            kings |= target & CROWNING[turn]
        return State(
            theirs ^ captured, mine ^ source | target, kings & ~captured, OPPONENT[turn], past
        )

    def outcome(self, state: State) -> str | None:
        down, up, empty = _ways(state)
        if not (moves.steppers(down, up, empty) or moves.jumpers(down, up, state.theirs, empty)):
            return OPPONENT[state.turn]
        return DRAW if state.past and _drawn(state) else None

    def reward(self, state: State) -> int:
        return int(self.outcome(state) in self.players)

    def encode(self, states: Sequence[State]) -> Floats:
        packed = np.frombuffer(b"".join(map(_packed, states)), np.uint8).reshape(-1, PACKED_BYTES)
        return np.unpackbits(packed, axis=1, bitorder="little").take(COLUMNS, 1).astype(np.float32)

    def player(self, state: State) -> str | None:
        return None if self.outcome(state) else state.turn

    def position(self, state: State) -> Hashable:
        return state[:4]

    def repeated(self, state: State) -> bool:
        return state[:4] in state.past

    def unsettled(self, state: State) -> bool:
        down, up, empty = _ways(state)
        return bool(moves.jumpers(down, up, state.theirs, empty))

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> State:
        check_marks(self, marks)
        if isinstance(sent := unpack(sent), str):
            board, turn = notation.read_fen(sent)
        elif player is not None and isinstance(sent, list) and self._is_board(sent):
            board, turn = sent, notation.read_side(player)
        else:
            raise InvalidState(
                f"A checkers state is a PDN FEN, {notation.EXAMPLE}, not {quote(sent)}. A `board` "
                "of 32 marks does not say whose turn it is, so it needs `player` too."
            )
        check_turn(turn, player)
        return _settle(board, turn)

    def _is_board(self, sent: list[object]) -> bool:
        known = list(self.glyphs)  # what was sent may not be hashable
        return len(sent) == len(self.cells) and all(mark in known for mark in sent)

    def write(self, state: State) -> str:
        sides = {state.turn: state.mine, OPPONENT[state.turn]: state.theirs}
        white, black = (
            ",".join("K" * bool(BITS[n] & state.kings) + str(n) for n in squares_of(sides[side]))
            for side in ("white", "black")
        )
        return f"{state.turn[0].upper()}:W{white}:B{black}"

    def key(self, state: State) -> str:
        return " ".join(
            [self.write(state), *("{:x}.{:x}.{:x}.{:.1}".format(*at) for at in state.past)]
        )

    def board(self, state: State) -> list[Mark]:
        marks: dict[int, Mark] = {}
        for side, pieces in ((state.turn, state.mine), (OPPONENT[state.turn], state.theirs)):
            marks |= dict.fromkeys(squares_of(pieces), side[0])
            marks |= dict.fromkeys(squares_of(pieces & state.kings), side[0].upper())
        return [marks.get(square) for square in BITS]

    def name(self, state: State, action: str) -> str:
        return action

    def path(self, state: State, action: str) -> dict[str, int | list[int]]:
        squares, _, _, captured = path_of(action)
        first, *via, last = (square - 1 for square in squares)
        taken = [square - 1 for square in squares_of(captured)]
        over = {"over": taken[0]} if len(taken) == 1 else {}
        return {"from": first, **over, "to": last, "via": via, "captured": taken}

    def meanings(self, state: State, typed: str) -> list[str]:
        return notation.meanings(typed.lower(), self.actions(state))


def _ways(state: State) -> tuple[int, int, int]:
    """The mover's pieces that may go down the board, those that may go up, and empty squares."""
    mine, theirs, kings, turn, _ = state
    empty = BOARD ^ mine ^ theirs
    return (mine, mine & kings, empty) if turn == "black" else (mine & kings, mine, empty)


def _drawn(state: State) -> bool:
    return len(state.past) >= QUIET_PLIES or state.past.count(state[:4]) >= REPETITIONS - 1


def _packed(state: State) -> bytes:
    mine, theirs, kings, turn, _ = state
    black, white = (mine, theirs) if turn == "black" else (theirs, mine)
    whites = (white & ~kings) << WIDTH | white & kings
    packed = ((whites << WIDTH | black & kings) << WIDTH | black & ~kings) << 2
    if turn == "black":
        return packed.to_bytes(PACKED_BYTES, "little")
    return packed.to_bytes(PACKED_BYTES, "big").translate(BACKWARDS)


def _settle(board: Sequence[Mark], turn: str) -> State:
    """The state, if a game could have such a board."""

    def squares(*marks: str) -> int:
        return sum(bit for bit, mark in zip(BITS.values(), board, strict=True) if mark in marks)

    held = {side: squares(side[0], side[0].upper()) for side in OPPONENT}
    for side, pieces in held.items():
        if pieces.bit_count() > MOST_PIECES:
            raise InvalidState(f"A side has up to 12 pieces; {side} has {pieces.bit_count()}.")
        for square in squares_of(squares(side[0]) & CROWNING[side]):
            raise InvalidState(
                f"A {side} man on square {square} would have been crowned. Write it as K{square}. "
                "Black starts on 1 to 12, and White on 21 to 32."
            )
    if not held[OPPONENT[turn]]:
        raise InvalidState(
            f"It cannot be {turn}'s turn: {OPPONENT[turn]} has no piece to have moved."
        )
    return State(held[turn], held[OPPONENT[turn]], squares("B", "W"), turn)
