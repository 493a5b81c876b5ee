"""Writes moves in Standard Algebraic Notation, and reads them in that or in UCI's."""

import re
from collections.abc import Sequence

from bestmove.errors import IllegalAction, quote
from bestmove.games.chess.board import ChessPosition, squares
from bestmove.games.chess.fen import INDEX
from bestmove.games.interface.text import bare_move
from bestmove.games.state import State

FIGURINES = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟×", "KQRBNPKQRBNPx")  # noqa: RUF001
CHECKS = re.compile(r" ?(?:e\.?p\.?)?[+#!? ]{0,5}(?:e\.?p)?$")
CASTLING = re.compile(r"[O0]-?[O0](-?[O0])?", re.I)
MOVE = re.compile(r"([KQRBNP]?)([a-h]?)([1-8]?) ?[-x:]? ?([a-h][1-8])(?:[=/(]?([QRBNqrbn])\)?)?")
# A move with another language's piece letter, at its start or as its promotion.
OTHER_PIECE = re.compile(
    r"(?![KQRBNPE]|[A-H][1-8])(?:[A-Z]|[^\W\0-\x7f]{1,2})[a-h]?[1-8]?[-x:]?[a-h][1-8]"
    r"|[a-h1-8x:-]{1,4}[18]=?(?![QRBNKP])(?:[A-Z]|[^\W\0-\x7f])"
)
# A capital that may be a pawn's file or another language's piece. P is a knight in Dutch.
PAWN_OR_PIECE = re.compile(r"([ACDFGH](?=[-X:]?[A-H])|P)[-xX:]?([a-hA-H][1-8])")
# Castling written as the king moving onto its rook, as some board interfaces send it.
ONTO_ROOK = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}


def write_move(state: State, action: str) -> str:
    source, target, promotion = action[:2], action[2:4], action[4:].upper()
    piece, after = _piece(state, action), ChessPosition(ChessPosition(state).after(action))
    check = ""
    if after.unsettled():
        check = "+" if after.actions() else "#"
    if _castles(state, action):
        return ("O-O" if target[0] == "g" else "O-O-O") + check
    if piece == "P":
        taking = f"{source[0]}x" if source[0] != target[0] else ""
        return taking + target + (f"={promotion}" if promotion else "") + check
    taking = "x" if squares(state)[INDEX[target]] != "." else ""
    return piece + _telling_apart(state, action) + taking + target + check


def read_move(state: State, typed: str, legal: Sequence[str]) -> list[str] | None:
    """The legal moves that `typed` could mean; None if it is not written like a move at all."""
    text = CHECKS.sub("", bare_move(typed).translate(FIGURINES))
    if castling := CASTLING.fullmatch(text):
        file = "c" if castling[1] else "g"
        return [move for move in legal if move[2] == file and _castles(state, move)]

    if OTHER_PIECE.fullmatch(text) or _could_be_other_piece(state, text, legal):
        raise IllegalAction(
            f"{quote(typed)} may have a piece letter of another language. Use the English K, Q, R, "
            "B and N, and for a pawn only its file, in a small letter.",
            legal,
        )

    def fitting(reading: re.Match[str] | None) -> list[str]:
        return [move for move in legal if reading and _fits(state, move, *reading.groups(""))]

    exact, small, capital = map(MOVE.fullmatch, (text, text.lower(), text.capitalize()))
    if exact and (exact[1] or fitting(exact)):
        return fitting(exact)
    if small and small[2] and small[3]:  # UCI, in which a b is always a file
        return fitting(small)
    return sorted({*fitting(small), *fitting(capital)}) if small or capital else None


def _could_be_other_piece(state: State, text: str, legal: Sequence[str]) -> bool:
    if not (found := PAWN_OR_PIECE.fullmatch(text)):
        return False
    pieces, target = "N" if found[1] == "P" else "QRBN", found[2].lower()
    return any(move[2:4] == target and _piece(state, move) in pieces for move in legal)


def _fits(
    state: State, move: str, piece: str, file: str, rank: str, target: str, promotion: str
) -> bool:
    if file and rank and _castles(state, move) and ONTO_ROOK.get(file + rank + target) == move:
        return piece in ("", "K")
    if file and rank and not move[4:]:
        promotion = ""  # board interfaces send a queen with every move, promotion or not
    if move[2:4] != target or promotion.lower() not in ("", move[4:]):
        return False
    if piece or not (file and rank):  # a whole source square identifies the piece by itself
        if _piece(state, move) != (piece or "P"):
            return False
        if not piece and bool(file) != (move[0] != target[0]):  # only a capture names a file
            return False
    return file in ("", move[0]) and rank in ("", move[1])


def _piece(state: State, move: str) -> str:
    return squares(state)[INDEX[move[:2]]].upper()


def _castles(state: State, move: str) -> bool:
    return move[0] == "e" and move[2] in "cg" and _piece(state, move) == "K"


def _telling_apart(state: State, action: str) -> str:
    """SAN's disambiguation: the file, rank or square that tells the piece from others like it."""
    piece = _piece(state, action)
    rivals = [
        move
        for move in ChessPosition(state).actions()
        if move[2:] == action[2:] and move != action and _piece(state, move) == piece
    ]
    for part in (slice(0), slice(0, 1), slice(1, 2)):
        if all(rival[part] != action[part] for rival in rivals):
            return action[part]
    return action[:2]
