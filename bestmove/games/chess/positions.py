"""Chess positions and their moves. It is the only file that knows cozy-chess.

That library castles by taking its own rook, notes an en passant square that no pawn can use, stops
its clock at 100, and knows of no draw by repetition or by lack of material.
"""

from functools import cache
from typing import NamedTuple

from cozy_chess import Board, Color, GameStatus, Move, Square

from bestmove.games.interface import DRAW

NAMES = tuple(file + rank for rank in "87654321" for file in "abcdefgh")
INDEX = {name: index for index, name in enumerate(NAMES)}
EMPTY = ord(".")
QUIET_PLIES = 100  # fifty moves each, with no capture and no pawn's move
REPETITIONS = 3

_CASTLES = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}  # ours and theirs
_SPREAD = str.maketrans({"/": "", **{str(run): "." * run for run in range(1, 9)}})
_SQUARES = [Square.from_str(name) for name in NAMES]
_RANKS = dict(
    zip(b"KPNBRQkpnbrq", (0, 0, 1, 1, 2, 3) * 2, strict=True)
)  # for the order of exchanges
_ONGOING = GameStatus.Ongoing


class State(NamedTuple):
    board: Board  # never changed
    squares: bytes  # a FEN letter or a dot for each of NAMES
    white: bool  # is to move
    clock: int  # plies since the last capture or pawn's move
    position: int  # a 64-bit hash of all that makes two positions the same
    past: tuple[int, ...]  # the positions before it, back to when the clock was 0
    outcome: str | None


def spread(placement: str) -> bytes:
    """The `squares` of a FEN's first field."""
    return placement.translate(_SPREAD).encode()


def from_fields(fields: list[str], clock: int, number: int) -> State:
    """The state with a FEN's first four fields, or `ValueError` if no game could come to it."""
    board = Board.from_fen(" ".join([*fields, str(min(clock, QUIET_PLIES)), str(number)]))
    return _settle(board, spread(fields[0]), board.side_to_move() == Color.White, clock, (), True)


def to_fen(state: State) -> str:
    *fields, passed, _, number = state.board.fen().split()
    usable = passed != "-" and state.position != state.board.hash_without_ep()
    return " ".join([*fields, passed if usable else "-", str(state.clock), number])


def legal_moves(state: State) -> list[str]:
    moves = list(map(str, state.board.generate_moves()))
    if (home := state.squares.index(b"K" if state.white else b"k")) in (4, 60):
        for ours, theirs in _CASTLES.items():
            if ours.startswith(NAMES[home]) and theirs in moves:
                moves[moves.index(theirs)] = ours
    return sorted(moves)


def captures(state: State) -> list[str]:
    """The moves that make a queen or take a piece, unless it is a lesser one and guarded."""
    board, squares, moves = state.board, state.squares, list[str]()
    prey = board.colors(Color.Black if state.white else Color.White)
    for piece in board.generate_piece_moves():
        if targets := piece.to & prey:
            for action in (f"{piece.from_square}{target}" for target in targets):
                move, source, target = _parse(action)
                if _RANKS[squares[source]] <= _RANKS[squares[target]] or not _retaken(board, move):
                    moves.append(action)
    if b"P" in squares[8:16] if state.white else b"p" in squares[48:56]:
        promotions = [move for move in legal_moves(state) if move.endswith("q")]
        return promotions + [move for move in moves if f"{move}q" not in promotions]
    return moves


def _retaken(board: Board, move: Move) -> bool:
    after, target = board.__copy__(), move.to_square
    after.play_unchecked(move)
    return any(target in piece.to for piece in after.generate_piece_moves())


def in_check(state: State) -> bool:
    return bool(state.board.checkers())


def play(state: State, action: str) -> State:
    move, source, target = _parse(action)
    board, squares = state.board.__copy__(), bytearray(state.squares)
    piece, taken = squares[source], squares[target]
    squares[source], squares[target] = EMPTY, piece
    if castles := action in _CASTLES and piece in b"Kk":
        move = _parse(_CASTLES[action])[0]
    board.play_unchecked(move)
    pawn = piece in b"Pp"
    if castles or (pawn and (len(action) > 4 or (taken == EMPTY and action[0] != action[2]))):
        squares[:] = spread(board.fen().split()[0])  # more has changed than those two
    if pawn or taken != EMPTY:
        return _settle(board, bytes(squares), not state.white, 0, (), True)
    past = (*state.past, state.position)
    return _settle(board, bytes(squares), not state.white, state.clock + 1, past, False)


@cache
def _parse(action: str) -> tuple[Move, int, int]:
    return Move.from_str(action), INDEX[action[:2]], INDEX[action[2:4]]


def _settle(
    board: Board, squares: bytes, white: bool, clock: int, past: tuple[int, ...], afresh: bool
) -> State:
    """`afresh` is false where the last move can have changed neither the pawns nor the material."""
    position = board.hash() if afresh and _can_pass(board, squares) else board.hash_without_ep()
    outcome = None
    if (status := board.status()) != _ONGOING:
        outcome = DRAW if status == GameStatus.Drawn else "black" if white else "white"
    elif _cannot_mate(squares) if afresh else past.count(position) >= REPETITIONS - 1:
        outcome = DRAW
    return State(board, squares, white, clock, position, past, outcome)


def _can_pass(board: Board, squares: bytes) -> bool:
    """Whether a capture en passant is legal."""
    if (file := board.en_passant()) is None:
        return False
    column = int(file)
    pawn, row, behind = (b"P", 24, 16) if board.side_to_move() == Color.White else (b"p", 32, 40)
    return any(
        0 <= beside < 8
        and squares[row + beside] in pawn
        and board.is_legal(Move(_SQUARES[row + beside], _SQUARES[behind + column]))
        for beside in (column - 1, column + 1)
    )


def _cannot_mate(squares: bytes) -> bool:
    """Bare kings, with one knight, or with bishops that all keep to one colour."""
    others = squares.translate(None, b".Kk")
    if others.strip(b"Bb"):
        return others in (b"N", b"n")
    return len({(at + at // 8) % 2 for at, piece in enumerate(squares) if piece in b"Bb"}) < 2
