"""Normalises what a cell holds, so that equal marks compare equal however they were written."""

import re

import numpy as np

from bestmove.errors import InvalidState, quote
from bestmove.games.interface.text import plain

BLANK = ""
SPACE = "␣"  # marks a space in a drawing, which may be an empty cell or only a gap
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
    """The item's `spelling` in lower case, with words such as `true` and `null` translated."""
    return WORDS.get(text := spelling(item).lower(), text)
