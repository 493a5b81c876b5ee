"""One spelling for what a cell holds, however it was written."""

import re

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.text import plain

BLANK = ""
SPACE = "␣"  # a blank where each character is a cell; it may have been meant as a gap
WORDS = {"true": "1", "false": "0"} | dict.fromkeys(
    ("null", "none", "nil", "undefined", "nan", "empty"), BLANK
)
WHOLE_NUMBER = re.compile(r"\+?(-?[1-9][0-9]{0,8})(?:\.0*)?|[+-]?0(?:\.0*)?")


def spelling(item: object) -> str:
    if not isinstance(item, str | int | float | np.generic | None):
        raise InvalidState(f"A cell holds one mark, not {quote(item)}.")
    text = plain(str(item)).strip().replace(SPACE, BLANK)
    return (number[1] or "0") if (number := WHOLE_NUMBER.fullmatch(text)) else text


def token(item: object) -> str:
    """Also without letter case, and with the words for true, false and nothing read."""
    return WORDS.get(text := spelling(item).lower(), text)
