"""Takes off text what an editor, a keyboard or an annotator has added."""

import re
import unicodedata

INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u2060\ufe0e\ufe0f]")
DASHES = re.compile(r"[\u2010-\u2015\u2212]")
MOVE_NUMBER = r"[0-9]{1,4} ?\.{1,4}(?!\.|[0-9]{1,4}(?:[\s,]|$))"  # and not the start of 4.0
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
    return DASHES.sub("-", INVISIBLE.sub("", unicodedata.normalize("NFKC", text)))


def bare_move(typed: str) -> str:
    """Without its number and remarks such as `!?`, and with a dash for an arrow."""
    if len(typed) > LONGEST_MOVE:
        return ""
    return ARROW.sub("-", TRIMMINGS.sub("", plain(typed).strip()))
