"""One spelling for what a cell holds, however it was written."""

import re
import unicodedata
from typing import TypeAlias

import numpy as np

from bestmove.errors import InvalidState, quote

Token: TypeAlias = int | str
"""A number stays one, and text stays text: the character 0 may be a letter O, the number not."""

BLANK = ""
SPACE = "␣"  # a blank where each character is a cell; it may have been meant as a gap
WORDS: dict[str, Token] = {"true": 1, "false": 0} | dict.fromkeys(
    ("null", "none", "nil", "undefined", "nan", "empty"), BLANK
)
WHOLE_NUMBER = re.compile(r"\+?(-?[1-9][0-9]{0,8})(?:\.0*)?|[+-]?0(?:\.0*)?")
INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u2060\ufe0e\ufe0f]")
DASHES = re.compile(r"[\u2010-\u2015\u2212]")


def plain(text: str) -> str:
    """Without what an editor or a keyboard adds: a byte-order mark, wide letters, long dashes."""
    if text.isascii():
        return text
    return DASHES.sub("-", INVISIBLE.sub("", unicodedata.normalize("NFKC", text)))


def token(item: object) -> Token:
    if isinstance(item, np.generic):
        item = item.item()
    if isinstance(item, int) or (isinstance(item, float) and item.is_integer()):
        return int(item)
    if not isinstance(item, str | float | None):
        raise InvalidState(f"A cell holds one mark, not {quote(item)}.")
    text = plain(str(item)).strip().lower()
    if number := WHOLE_NUMBER.fullmatch(text):
        return number[1] or "0"
    return WORDS.get(text, text)


def show(mark: Token) -> str:
    return {BLANK: "a blank", SPACE: "a space"}.get(str(mark), quote(mark))
