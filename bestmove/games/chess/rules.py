"""How chess is played, written and shown to a network."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from struct import Struct

import numpy as np

from bestmove.errors import IllegalAction, InvalidState, quote
from bestmove.games.chess import fen, positions, san
from bestmove.games.chess.positions import EMPTY, INDEX, NAMES, State
from bestmove.games.interface import Budget, Cell, Floats, Mark, Marks, PassMark, UciGame
from bestmove.games.reading import unpack
from bestmove.games.reading.marks import check_marks
from bestmove.games.reading.turns import check_turn

PIECES = "PNBRQKpnbrqk"
PLANES = np.frombuffer(PIECES.encode(), np.uint8)[:, None]
RANKS, MIRRORED_RANKS = Struct("<8Q"), Struct(">8Q")


class Chess(UciGame[State]):
    id = "chess"
    title = "Chess"
    folder = Path(__file__).parent
    players = ("white", "black")
    cells = tuple(Cell(name, *divmod(at, 8)) for at, name in enumerate(NAMES))
    glyphs = {None: ".", **{piece: piece for piece in PIECES}}  # noqa: RUF012
    opening = fen.read_fen(fen.OPENING)
    features = 768
    material = tuple(np.repeat([1, 3, 3, 5, 9, 0, -1, -3, -3, -5, -9, 0], 64).tolist())
    piece_kinds = 6
    wide = True
    length = 40
    budget = Budget(default=10_000, max=200_000)
    pass_mark = PassMark(floor=0.55, tolerance=0.03)

    def actions(self, state: State) -> list[str]:
        return [] if state.outcome else positions.legal_moves(state)

    def apply(self, state: State, action: str) -> State:
        return positions.play(state, action)

    def outcome(self, state: State) -> str | None:
        return state.outcome

    def reward(self, state: State) -> int:
        return int(state.outcome in self.players)

    def encode(self, states: Sequence[State]) -> Floats:
        seen = np.frombuffer(b"".join(map(_as_seen, states)), np.uint8).reshape(-1, 1, 64)
        rows: Floats = (seen == PLANES).astype(np.float32).reshape(-1, self.features)
        return rows

    def player(self, state: State) -> str | None:
        return None if state.outcome else self.players[not state.white]

    def position(self, state: State) -> Hashable:
        return state.position

    def repeated(self, state: State) -> bool:
        return state.position in state.past

    def unsettled(self, state: State) -> bool:
        return positions.in_check(state)

    def captures(self, state: State) -> list[str]:
        return positions.captures(state)

    def random_endgame(self, rng: np.random.Generator) -> State:
        stronger = rng.choice(list("QRRRBNPPP"), rng.choice([1, 1, 2, 3]))
        weaker = rng.choice(list("rbnppp"), rng.choice([0, 0, 0, 1, 2]))
        board = list("".join(["Kk", *stronger, *weaker]).ljust(len(self.cells), "."))
        while True:
            rng.shuffle(board)
            ranks = "/".join("".join(board[at : at + 8]) for at in range(0, len(board), 8))
            with suppress(InvalidState):
                return fen.read_fen(re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks) + " w - -")

    def read(self, sent: object, player: str | None = None, marks: Marks | None = None) -> State:
        check_marks(self, marks)
        if not isinstance(sent := unpack(sent), str):
            raise InvalidState(
                f"A chess state is a FEN, such as {fen.OPENING!r}, not {quote(sent)}. An array "
                "does not say who may castle or take en passant, or which end is White's."
            )
        state = fen.read_fen(sent)
        check_turn(self.players[not state.white], player)
        return state

    def write(self, state: State) -> str:
        return positions.to_fen(state)

    def key(self, state: State) -> str:
        return " ".join([self.write(state), *map("{:x}".format, state.past)])

    def board(self, state: State) -> list[Mark]:
        return [None if piece == EMPTY else chr(piece) for piece in state.squares]

    def name(self, state: State, action: str) -> str:
        return san.write_move(state, action)

    def path(self, state: State, action: str) -> dict[str, int | list[int]]:
        enemy, after = bytes.islower if state.white else bytes.isupper, self.apply(state, action)
        changed = (at for at in range(64) if state.squares[at] != after.squares[at])
        captured = [at for at in changed if enemy(state.squares[at : at + 1])]
        return {"from": INDEX[action[:2]], "to": INDEX[action[2:4]], "captured": captured}

    def meanings(self, state: State, typed: str) -> list[str]:
        if typed in (legal := self.actions(state)):
            return [typed]
        if (found := san.read_move(state, typed, legal)) is None:
            raise IllegalAction(
                f"{quote(typed)} is not written like a chess move. Use UCI, such as g1f3 or e7e8q, "
                "or SAN, such as Nf3 or e8=Q.",
                legal,
            )
        return found

    def highlights(self, state: State) -> dict[str, list[int]]:
        king = state.squares.index(b"K" if state.white else b"k")
        return {"check": [king] * positions.in_check(state)}


def _as_seen(state: State) -> bytes:
    """The mover's pieces as capitals that go up the board, with its king on the right half."""
    squares = state.squares if state.white else state.squares[::-1].swapcase()
    return squares if squares.index(b"K") % 8 >= 4 else MIRRORED_RANKS.pack(*RANKS.unpack(squares))
