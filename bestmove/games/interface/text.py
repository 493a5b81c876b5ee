"""Takes off text what an editor, a keyboard or an annotator has added."""

import re
import unicodedata

INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u2060\ufe0e\ufe0f]")
DASHES = re.compile(r"[\u2010-\u2015\u2212]")
# Not the start of a decimal such as 4.0, though it is one in `1.11 - 15`.
MOVE_NUMBER = r"[0-9]{1,4} ?\.{1,4}(?!\.|[0-9]{1,4}(?:[\s,]|$)(?![-x:] ?[0-9]))"
NOT_ASCII = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,32}")  # with the letter that an accent follows
LONGEST_MOVE = 120  # characters
ARROW = re.compile(r"\s*(?:[-=]{1,2}>|[→⟶➔>]|\bto\b)\s*", re.I)
ASSESSMENT = r"[+=]/?[-=]|[-=]/?\+|[=±∓∞⩲⩱]"  # of the position, such as +- or =
TRIMMINGS = re.compile(
    rf"^{MOVE_NUMBER}[ .]*(?=[^ .])|(?:\s*(?:[!?*.]|\$[0-9]+|{ASSESSMENT})){{1,6}}$"
)


def plain(text: str) -> str:
    """Without a byte-order mark, wide letters or long dashes."""
    if text.isascii():
        return text
    return DASHES.sub("-", INVISIBLE.sub("", NOT_ASCII.sub(_normalise, text)))


def _normalise(piece: re.Match[str]) -> str:
    """A piece at a time, since the time for a run of accents grows with its square.

    A few ligatures stand for whole sentences. They are no notation, and would swell the text.
    """
    normal = unicodedata.normalize("NFKC", piece[0])
    return normal if len(normal) <= 3 * len(piece[0]) else piece[0]


def bare_move(typed: str) -> str:
    """Without its number and remarks such as `!?`, and with a dash for an arrow."""
    if len(typed) > LONGEST_MOVE:
        return ""
    return ARROW.sub("-", TRIMMINGS.sub("", plain(typed).strip()))
