"""Cleans up typed or pasted text: Unicode variants, move numbers and annotations."""

import re
import unicodedata

INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u2060\ufe0e\ufe0f]")
DASHES = re.compile(r"[\u2010-\u2015\u2212]")
# A move number such as `12.`. It matches in `1.11 - 15`, but not in a decimal such as 4.0.
MOVE_NUMBER = r"[0-9]{1,4} ?\.{1,4}(?!\.|[0-9]{1,4}(?:[\s,]|$)(?![-x:] ?[0-9]))"
NOT_ASCII = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,32}")  # with the letter that an accent follows
LONGEST_MOVE = 120  # characters
ARROW = re.compile(r"\s*(?:[-=]{1,2}>|[→⟶➔>]|\bto\b)\s*", re.I)
ASSESSMENT = r"[+=]/?[-=]|[-=]/?\+|[=±∓∞⩲⩱]"  # of the position, such as +- or =
TRIMMINGS = re.compile(
    rf"^{MOVE_NUMBER}[ .]*(?=[^ .])|(?:\s*(?:[!?*.]|\$[0-9]+|{ASSESSMENT})){{1,6}}$"
)


def plain(text: str) -> str:
    """Normalise text: drop invisible characters, and make wide letters and long dashes ASCII."""
    if text.isascii():
        return text
    return DASHES.sub("-", INVISIBLE.sub("", NOT_ASCII.sub(_normalise, text)))


def _normalise(piece: re.Match[str]) -> str:
    """Apply NFKC to one short piece of text, since a long run of accents takes quadratic time.

    A few ligatures stand for whole sentences. They are no notation, and would swell the text.
    """
    normal = unicodedata.normalize("NFKC", piece[0])
    return normal if len(normal) <= 3 * len(piece[0]) else piece[0]


def bare_move(typed: str) -> str:
    """A move without its number or annotations such as `!?`, and with a dash for an arrow."""
    if len(typed) > LONGEST_MOVE:
        return ""
    return ARROW.sub("-", TRIMMINGS.sub("", plain(typed).strip()))
