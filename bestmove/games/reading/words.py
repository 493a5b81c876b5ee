"""Tells the moves in a record's text from its move numbers, annotations and result.

In some games those look alike: in tic-tac-toe, `2` is a move. A word with two readings is refused.
"""

import re
from collections.abc import Iterator
from typing import Protocol

from bestmove.errors import IllegalAction, quote
from bestmove.games.interface.text import MOVE_NUMBER
from bestmove.games.reading.records import RESULT, Kind, Phrase, Word

SPACED_MOVE = 7  # the most words in one move that is written with spaces
REMARK_MOVES = 4  # a remark that begins with this many legal moves may not be a comment
BETWEEN_MOVES = re.compile(rf"(?<!\S){MOVE_NUMBER}|[\s;,]+")


class Replaying(Protocol):
    """What `Words` asks of the game that is being replayed."""

    def is_legal(self, *moves: str) -> bool:
        """Whether these moves can be played next, one after another."""

    def move_number(self) -> int:
        """The number of the next move, counted from the start of the record."""

    def may_have_result(self) -> bool:
        """Whether a record that ends here may end with a result such as 1-0."""


class Words:
    """Picks the moves out of one record's phrases, while `progress` plays them."""

    def __init__(self, progress: Replaying) -> None:
        self._progress, self._legal = progress, progress.is_legal
        self._number = 0  # the latest move number
        self.result = ""  # such as 1-0, once it has come

    def moves_in(self, phrase: Phrase, *, last: bool) -> Iterator[Word]:
        """Yield the phrase as one move, or else a move a word. Play each before taking the next."""
        words = phrase.words
        parts = [word for word in words if word.kind is Kind.MOVE]
        whole = " ".join(word.text for word in parts)
        if 1 < len(parts) <= SPACED_MOVE and self._legal(whole):
            words = [parts[0]._replace(text=whole)]
        for word, following in zip(words, [*words[1:], None], strict=True):
            if last and following is None and self._is_bare_result(word):
                self.result = word.text.removesuffix(".")
                return
            if self._is_move(word, following):
                yield word

    def _is_bare_result(self, word: Word) -> bool:
        """Whether the last word of a plain list of moves is the game's result."""
        like_result = word.kind is Kind.MOVE and RESULT.fullmatch(word.text.removesuffix("."))
        return bool(like_result) and self._progress.may_have_result() and not self._legal(word.text)

    def _is_move(self, word: Word, following: Word | None) -> bool:
        match word.kind:
            case Kind.GLYPH:
                if word.text.isalpha() and following and self._legal(word.text + following.text):
                    raise _two_readings(word, word.text + " " + following.text, "an annotation")
                return self._legal(word.text)
            case Kind.ASIDE:
                self.result = "" if word.text == "*" else word.text
                return self._pass_over(word, "the result")
            case Kind.REMARK:
                moves = [each for each in BETWEEN_MOVES.split(word.text) if each][:REMARK_MOVES]
                moves = [each for each in moves if not RESULT.fullmatch(each)]
                if moves and self._legal(*moves):
                    raise _two_readings(word, moves[0], "a comment")
                return False
            case Kind.NUMBER:
                leads_move = following and following.kind in (Kind.MOVE, Kind.GLYPH)
                if not (leads_move and self._is_next_number(word.text)):
                    self._pass_over(word, "a move's number")
                self._number = int(word.text)
                return False
        # Bare numbers are moves, but a number before a named move may be its move number.
        before_name = following and following.kind is Kind.MOVE and not following.text.isdigit()
        number = word.text.removesuffix(".")
        if (before_name or number != word.text) and self._is_next_number(number):
            self._number = int(number)
            return self._pass_over(word, "a move's number")
        return True

    def _is_next_number(self, text: str) -> bool:
        """Whether this can be the next move number. The second player may repeat the last."""
        if not self._number:
            return text == str(self._progress.move_number())
        return text in (str(self._number), str(self._number + 1))

    def _pass_over(self, word: Word, other_reading: str) -> bool:
        if self._legal(word.text):
            raise _two_readings(word, word.text, other_reading)
        return False


def _two_readings(word: Word, move: str, other_reading: str) -> IllegalAction:
    return IllegalAction(
        f"{quote(move)} could be a move here, or {other_reading}. Send the moves alone, with "
        f"commas between them.{in_line(word)}"
    )


def in_line(word: object) -> str:
    """A sentence for an error that gives the word's line, or nothing if that is unknown."""
    return f" That is in line {word.line}." if isinstance(word, Word) and word.line else ""
