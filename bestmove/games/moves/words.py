"""Tells the moves in a record's text from its move numbers, annotations and result.

In some games those look alike: in tic-tac-toe, `2` is a move. A word with two readings is refused.
"""

from collections.abc import Callable, Iterator

from bestmove.errors import IllegalAction, quote
from bestmove.games.moves.records import RESULT, Kind, Phrase, Word

SPACED_MOVE = 7  # words, at the most


class Words:
    """`legal` says whether some text is a move in the position that the game has come to."""

    def __init__(self, legal: Callable[[str], bool]) -> None:
        self._legal = legal
        self._number = 0  # the latest move number
        self._moved = False

    def moves_in(self, phrase: Phrase) -> Iterator[Word]:
        """One move with spaces in it, or a move for each word. Play each before taking the next."""
        words = phrase.words
        parts = [word for word in words if word.kind is Kind.MOVE]
        whole = " ".join(word.text for word in parts)
        if 1 < len(parts) <= SPACED_MOVE and self._legal(whole):
            words = [parts[0]._replace(text=whole)]
        for word, following in zip(words, [*words[1:], None], strict=True):
            if self._is_move(word, following):
                self._moved = True
                yield word

    def _is_move(self, word: Word, following: Word | None) -> bool:
        if word.kind is Kind.GLYPH:
            return self._legal(word.text)
        if word.kind is Kind.ASIDE:
            return self._pass_over(word, "a comment or the result")
        if word.kind is Kind.NUMBER:
            leads_move = following and following.kind in (Kind.MOVE, Kind.GLYPH)
            if not (leads_move and self._is_next_number(word.text)):
                self._pass_over(word, "a move's number")
            self._number = int(word.text)
            return False
        if following is None and RESULT.fullmatch(word.text.removesuffix(".")):
            return self._legal(word.text)
        # Numbers alone are a list of moves, but one before a name may be numbering it.
        before_name = following and following.kind is Kind.MOVE and not following.text.isdigit()
        number = word.text.removesuffix(".")
        if (before_name or number != word.text) and self._is_next_number(number):
            self._number = int(number)
            return self._pass_over(word, "a move's number")
        return True

    def _is_next_number(self, text: str) -> bool:
        """Numbering starts at 1, before any move. The second player's move may repeat a number."""
        if not self._number:
            return text == "1" and not self._moved
        return text in (str(self._number), str(self._number + 1))

    def _pass_over(self, word: Word, other_reading: str) -> bool:
        if self._legal(word.text):
            raise IllegalAction(
                f"{quote(word.text)} could be a move here, or {other_reading}. Send the moves "
                f"alone, with commas between them.{in_line(word)}"
            )
        return False


def in_line(word: object) -> str:
    """The end of a message about a move or a tag, where that came from text of several lines."""
    return f" That is in line {word.line}." if isinstance(word, Word) and word.line else ""
