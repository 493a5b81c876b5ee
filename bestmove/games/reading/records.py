"""Reads a `history`: an array of moves, or text such as PGN and PDN, as programs save them.

It knows no game. Where only the rules can say what a word is, `words.py` decides.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from bestmove.errors import InvalidRequest, quote
from bestmove.games.interface.text import ASSESSMENT, LONGEST_MOVE, MOVE_NUMBER, plain
from bestmove.strict_json import read_json

SentMove: TypeAlias = int | str | Mapping[str, object]

RESULT = re.compile(r"1 ?- ?[01]|0 ?- ?[12]|2 ?- ?0|1[/⁄]2(?: ?- ?1[/⁄]2)?|\*")  # noqa: RUF001
# Some programs do not escape a quotation mark in a tag, or a backslash.
TAG = r'\[\s*(?P<name>\w+)\s*["“](?P<text>(?:[^"\\\n]|\\.)*|[^\n]*?)["”]\s*\]'
TAGGED = re.compile(r'\[\s*\w+\s*["“]')
NUMBERED = re.compile(rf"(?<![\w.-]){MOVE_NUMBER}(?!\s*$)")
SEMICOLONS = re.compile(r"; ?[0-9]+\.|;[^;]*;")  # in one-line text, such semicolons separate moves
TAG_LINE = r'\n[ ]?\[[ ]?[A-Z]\w*[ ]?["“]'  # a tag at the start of a line; no comment spans one
# Where to read on after a fault, in text with tags and in text without.
NEXT_TAGS, NEXT_FIRST_MOVE = re.compile(TAG_LINE), re.compile(r"\n ?1\.(?!\.)")
LEADING_NUMBER = re.compile(r"\s*([0-9]{1,4}) ?\.")
TOKEN = re.compile(
    rf"""(?P<tag>{TAG})
    | (?P<comment>\{{(?:(?!{TAG_LINE})[^}}])*+\}} | (?<![^\n])%[^\n]* | \$[0-9]+
        | \.+ | e\.?p\b\.?[+\#!?]*)
    | (?P<semicolon>;[^\n]*)
    | (?P<comma>,)
    | (?P<number>{MOVE_NUMBER.replace(" ", "[ ]")})
    | (?P<word>(?:
        [ ](?:[-x→]|->|to)[ ](?=\w) | (?<=[0-9])[-x][ ](?=[0-9]) | (?<=[18])\([QRBNqrbn]\)
        | [^\s,;(){{}}\[\]$\x1a]
    ){{1,{2 * LONGEST_MOVE}}})
    | (?P<bracket>[(){{}}\[\]$])""",
    re.VERBOSE,
)
GLYPH = re.compile(rf"[!?]{{1,2}}|{ASSESSMENT}|\+\+|[+#N]")
UNMATCHED = {
    "{": "a comment that is never closed",
    "(": "a variation that is never closed",
    "[": 'a tag that is not like [Name "text"], or an array that is not JSON',
}


class Kind(Enum):
    """What a word looks like."""

    MOVE = auto()
    NUMBER = auto()  # a move number, with its full stop
    GLYPH = auto()  # such as `!?`
    ASIDE = auto()  # the result, or a tag's text
    REMARK = auto()  # the rest of a line after `;`, which is a comment unless it is moves


class Word(NamedTuple):
    text: str
    kind: Kind
    line: int | None  # None in text of one line


@dataclass
class Phrase:
    """Words with no comma between them."""

    words: list[Word] = field(default_factory=list)


@dataclass
class GameRecord:
    """One parsed game, whose moves have not yet been checked against any rules."""

    moves: list[SentMove | Phrase] = field(default_factory=list)
    tags: dict[str, Word] = field(default_factory=dict)  # by name, in small letters
    annotated: bool = False  # whether it has comments, variations or move numbers
    fault: str | None = None  # why it cannot be read to its end

    @property
    def fen(self) -> str | None:
        return self.tags["fen"].text or None if "fen" in self.tags else None

    def checked(self) -> "GameRecord":
        if self.fault:
            raise InvalidRequest(self.fault)
        return self


def read_record(sent: str | Iterable[SentMove]) -> GameRecord:
    if not isinstance(sent, str):
        return GameRecord(list(sent))
    if len(records := [each.checked() for each in read_records(sent)]) > 1:
        raise InvalidRequest(f"This text holds {len(records)} games. Send one at a time.")
    return records[0]


def read_records(text: str) -> Iterator[GameRecord]:
    """Parse each game in a text, giving at least one. A fault in one does not affect the rest."""
    if "\0" in text:
        raise InvalidRequest("This text has NUL characters, as UTF-16 does. Save it as UTF-8.")
    if (text := plain(text)).lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return iter([GameRecord(read_json(text.strip()))])
    return _Reader(re.sub("[ \t]+", " ", re.sub(r"\r\n?", "\n", text.rstrip()))).games()


class _Reader:
    """Sorts tokens into games. One begins after a result, with new tags, or with move 1 again."""

    def __init__(self, text: str) -> None:
        self.tagged, self.one_line = bool(TAGGED.search(text)), "\n" not in text.strip()
        self.formal = self.tagged or bool(NUMBERED.search(text))  # as PGN and PDN are
        if not self.formal or (not self.tagged and self.one_line and SEMICOLONS.search(text)):
            text = text.replace(";", ",")
        self.text, self.at, self.line = text, 0, 1
        self._begin()

    def games(self) -> Iterator[GameRecord]:
        position = 0
        while token := TOKEN.search(self.text, position):
            self.line += self.text.count("\n", self.at, token.start())
            self.at, position = token.span()
            if self._ends_title(token):
                self.record.fault = self.record.fault or (
                    f"Line {self.line} has the first tag, and there is text before it. Delete that "
                    "text, or put it in { }."
                )
            elif self._begins_game(token):
                yield self._finished()
                self._begin()
            if fault := self._take(token):
                self.record.fault = self.record.fault or fault
                self.variations.clear()
                fresh = (NEXT_TAGS if self.tagged else NEXT_FIRST_MOVE).search(self.text, position)
                position = fresh.start() if fresh else len(self.text)
        yield self._finished()

    def _begin(self) -> None:
        self.record, self.over, self.numbered, self.moves = GameRecord(), False, False, 0
        self.phrase: Phrase | None = None
        self.variations: list[tuple[int, int]] = []  # the place and line of each that is open

    def _finished(self) -> GameRecord:
        if self.variations and not self.record.fault:
            self.record.fault = self._unmatched(*self.variations[0])
        return self.record

    def _ends_title(self, token: re.Match[str]) -> bool:
        """Whether this is a first tag after words that are no game, such as a file's heading."""
        words_alone = self.moves > 0 and not (self.record.tags or self.numbered or self.over)
        if token.lastgroup == "tag" and words_alone:
            self.moves = 0
            return True
        return False

    def _begins_game(self, token: re.Match[str]) -> bool:
        played = self.over or self.numbered or self.moves > 0
        if token.lastgroup == "tag":
            return played or (token["name"].lower() == "event" and "event" in self.record.tags)
        if token[0] == "[":  # a faulty tag
            return played and self.text.endswith(("\n", "\n "), 0, self.at)
        if token.lastgroup != "number" or not self.formal:
            return False
        first = int(token[0].strip(". ")) == 1
        if self.variations:  # one that is never closed ends with its paragraph
            return first and not self.tagged and self.text.endswith("\n\n", 0, self.at)
        return self.over or (first and (self.moves > 1 or (played and bool(self.record.fault))))

    def _take(self, token: re.Match[str]) -> str | None:
        """Add the token to the game, or else say what is wrong with it."""
        if token.lastgroup == "bracket":
            return self._take_bracket(token[0])
        if self.variations:
            return None
        match token.lastgroup:
            case "tag":
                self.record.tags[token["name"].lower()] = self._word(token["text"], Kind.ASIDE)
            case "comma":
                self.phrase = None
            case "comment" | "semicolon":
                self.record.annotated = True
                if token.lastgroup == "semicolon" and self._may_part_moves(token):
                    self._add(token[0][1 : 1 + LONGEST_MOVE], Kind.REMARK)
            case "number" if self.formal:
                self.record.annotated = self.numbered = True
                self._add(token[0].strip(". "), Kind.NUMBER)
            case _:
                return self._take_word(token[0])
        return None

    def _may_part_moves(self, semicolon: re.Match[str]) -> bool:
        """Whether a semicolon may separate moves, rather than start a comment.

        It is surely a comment in text with tags, or if the next line repeats its move number.
        """
        inside = LEADING_NUMBER.match(semicolon[0], 1)
        after = LEADING_NUMBER.match(self.text, semicolon.end())
        return not (self.tagged or (inside and after and inside[1] == after[1]))

    def _take_word(self, word: str) -> str | None:
        if self.formal and self._is_result(word):
            self.over = True
            self._add(word, Kind.ASIDE)
        elif self.formal and GLYPH.fullmatch(word):
            self._add(word, Kind.GLYPH)
        elif self.over:
            return (
                f"After a game's result comes {quote(word)}, in line {self.line}. Put it in {{ }}."
            )
        else:
            self.moves += 1
            self._add(word, Kind.MOVE)
        return None

    def _take_bracket(self, bracket: str) -> str | None:
        if bracket == "(" and not self.moves:
            return (
                f"In move text, round brackets hold a variation, which follows a move, unlike in "
                f'line {self.line}. Send pairs of cells as objects, such as {{"from": "e2", "to": '
                '"e4"} or {"row": 1, "col": 1}.'
            )
        if bracket == "(":
            self.variations.append((self.at, self.line))
        elif bracket == ")" and self.variations:
            self.variations.pop()
        else:
            return self._unmatched(self.at, self.line)
        return None

    def _is_result(self, word: str) -> bool:
        """Whether a word is the game's result. 0-0 is castling, unless the Result tag says 0-0."""
        tag = self.record.tags.get("result")
        return bool(RESULT.fullmatch(word) or (tag and word == tag.text))

    def _add(self, text: str, kind: Kind) -> None:
        if self.phrase is None:
            self.phrase = Phrase()
            self.record.moves.append(self.phrase)
        self.phrase.words.append(self._word(text, kind))

    def _word(self, text: str, kind: Kind) -> Word:
        return Word(text.strip(), kind, None if self.one_line else self.line)

    def _unmatched(self, at: int, line: int) -> str:
        fault = UNMATCHED.get(self.text[at], f"a stray {self.text[at]}")
        return f"Line {line} of the moves has {fault}: {quote(self.text[at : at + 80])}."
