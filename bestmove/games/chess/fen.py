"""Reads a FEN or an EPD line as people paste it, and says which field is at fault."""

import re
from enum import StrEnum

from bestmove.errors import InvalidState, quote
from bestmove.games.chess.board import NAMES, rights, set_up, squares
from bestmove.games.state import State

INDEX = {name: index for index, name in enumerate(NAMES)}
OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
WRAPPED = re.compile(
    r"""\[? ?(?:position )?(?:fen:? ?)?["“”'\u2018\u2019`]?(.*?)["“”'\u2018\u2019`]? ?\]?""", re.I
)
HOMES = {"K": "e1 h1", "Q": "e1 a1", "k": "e8 h8", "q": "e8 a8"}  # of the king and the rook
BY_FILE = str.maketrans("HAha", "KQkq")  # Shredder-FEN names the rooks' files
LARGEST_COUNT = 65_535
PLACEMENT = re.compile(r"(?<![\w/])(?:\w{1,8}/){7}\w")
# An EPD line has operations after its four fields, and a test suite may put them after six.
EPD = re.compile(
    r"((?:[^ ;]+ ){3}[^ ;]+(?: [0-9]+ [0-9]+)?)( ?;.*| (?:[ab]m|id|c[0-9]) .*| [a-z].*;.*)", re.I
)


class FenField(StrEnum):
    PLACEMENT = "piece placement"
    SIDE = "side to move"
    CASTLING = "castling"
    EN_PASSANT = "en passant"
    CLOCK = "halfmove clock"
    NUMBER = "fullmove number"


def read_fen(text: str, player: str | None = None) -> State:
    """Parse a FEN or an EPD line. `player` gives the side to move if the text has none."""
    placement, side, castling, en_passant, clock, number, surplus = (_fields(text) + [""] * 7)[:7]
    letters, side = _read_placement(placement), (side or (player or "").strip()[:1]).lower()
    if not side:
        raise _fault(FenField.SIDE, "is missing. Add w or b, or send `player`")
    if side not in ("w", "b"):
        raise _misfit(FenField.SIDE, side, "w or b")
    castling, en_passant = (
        _read_castling(castling, letters),
        _read_en_passant(en_passant or "-", side),
    )
    counts = (
        _read_count(FenField.CLOCK, clock or "0"),
        max(1, _read_count(FenField.NUMBER, number or "1")),
    )
    if surplus:
        raise InvalidState(
            f"A FEN has six fields. After its {FenField.NUMBER} comes {quote(surplus)}."
        )
    turn, square = "wb".index(side), INDEX.get(en_passant, 0)
    if not (state := set_up(letters, turn, castling, square, *counts)):
        raise InvalidState(
            f"No game comes to this {FenField.PLACEMENT} with this {FenField.SIDE}: the side "
            "that has just moved is in check, or the other is in check from more than two pieces."
        )
    return state


def write_fen(state: State) -> str:
    castling, en_passant, number = rights(state)
    fields = "wb"[state.turn], castling or "-", NAMES[en_passant] if en_passant else "-"
    return f"{write_placement(squares(state))} {' '.join(fields)} {state.clock} {number}"


def write_placement(letters: str) -> str:
    ranks = "/".join(letters[at : at + 8] for at in range(0, 64, 8))
    for gap in range(8, 0, -1):
        ranks = ranks.replace("." * gap, str(gap))
    return ranks


def _fields(text: str) -> list[str]:
    """Split a FEN or EPD line into FEN fields. Of EPD's operations, only the counters are kept."""
    wrapped = WRAPPED.fullmatch(" ".join(text.replace("_", " ").split()))
    if (text := wrapped[1] if wrapped else "").lower() in ("startpos", "start"):
        return OPENING.split()
    if (positions := len(PLACEMENT.findall(text))) > 1:
        raise InvalidState(f"This text holds {positions} positions. Send one.")
    if not (epd := EPD.fullmatch(text)) or epd[2].startswith(" moves "):
        return text.split()
    counts = dict(re.findall(r"(?:^|;) ?(hmvc|fmvn) ([^ ;]+)", re.sub('"[^"]*"', "", epd[2])))
    return [*epd[1].split(), counts.get("hmvc", "0"), counts.get("fmvn", "1")][:6]


def _spread(placement: str) -> bytes:
    """Expand a piece placement to a letter or a dot for each square."""
    return re.sub("[1-8]", lambda gap: "." * int(gap[0]), placement.replace("/", "")).encode()


def _fault(field: FenField, what: str) -> InvalidState:
    return InvalidState(f"The FEN's {field} field {what}.")


def _misfit(field: FenField, text: str, wanted: str) -> InvalidState:
    if not text:
        return _fault(field, f"is missing. A whole FEN is like {OPENING!r}")
    return _fault(field, f"is {wanted}, not {quote(text)}")


def _read_placement(text: str) -> bytes:
    if len(ranks := text.split("/")) != 8:
        raise _misfit(FenField.PLACEMENT, text, "8 ranks with a slash between each two")
    for number, rank in zip("87654321", ranks, strict=True):
        if stray := re.search("[^1-8pnbrqkPNBRQK]|[1-8]{2}", rank):
            raise _fault(
                FenField.PLACEMENT,
                f"has {quote(stray[0])} in rank {number}: no piece, and no gap of 1 to 8",
            )
        if (width := len(_spread(rank))) != 8:
            raise _fault(
                FenField.PLACEMENT,
                f"has {width} squares in rank {number}, {quote(rank)}, and not 8",
            )
    _check_pieces(letters := _spread(text))
    return letters


def _check_pieces(letters: bytes) -> None:
    for side, own in (("white", b"KPNBRQ"), ("black", b"kpnbrq")):
        kings, pawns, *others = map(letters.count, own)
        if kings != 1:
            raise _fault(FenField.PLACEMENT, f"has {kings} {side} kings, and not one")
        if pawns > 8 or pawns + sum(others) > 15:
            raise _fault(FenField.PLACEMENT, f"gives {side} more than 8 pawns or 16 pieces in all")
    for at in (*range(8), *range(56, 64)):
        if letters[at] in b"Pp":
            raise _fault(FenField.PLACEMENT, f"has a pawn on {NAMES[at]}, where none can stand")
    white, black = (divmod(letters.index(king), 8) for king in b"Kk")
    if abs(white[0] - black[0]) < 2 and abs(white[1] - black[1]) < 2:
        raise _fault(FenField.PLACEMENT, "has the kings next to each other")


def _at_home(right: str, letters: bytes) -> bool:
    standing = bytes(letters[INDEX[name]] for name in HOMES[right].split())
    return standing == (b"KR" if right.isupper() else b"kr")


def _read_castling(text: str, letters: bytes) -> str:
    if re.fullmatch("(-|[KQkq]+)(-|[a-h][36])", text):
        raise _fault(
            FenField.CASTLING,
            f"is {quote(text)}, which lacks a space before the {FenField.EN_PASSANT} field",
        )
    possible = [right for right in HOMES if _at_home(right, letters)]
    # other file letters may be Chess960's
    if set(by_side := text.translate(BY_FILE)) <= set(possible):
        text = by_side
    if not text and possible:
        raise _fault(
            FenField.CASTLING,
            f"is missing, and this board leaves it open. Add {''.join(possible)} or -",
        )
    if text != "-" and sorted(text) != [right for right in HOMES if right in text]:
        raise _misfit(FenField.CASTLING, text, "a dash or any of KQkq, each once")
    # Drop a right whose king or rook is not at home, since board editors leave those in.
    return "".join(right for right in possible if right in text)


def _read_en_passant(text: str, side: str) -> str:
    rank = "6" if side == "w" else "3"
    if not re.fullmatch(f"-|[a-h]{rank}", square := text.lower()):
        raise _misfit(
            FenField.EN_PASSANT, text, f"a dash or, with {side} to move, a square on rank {rank}"
        )
    return square


def _read_count(field: FenField, text: str) -> int:
    if not re.fullmatch("[0-9]{1,5}", text) or int(text) > LARGEST_COUNT:
        raise _misfit(field, text, f"a whole number from 0 to {LARGEST_COUNT}")
    return int(text)
