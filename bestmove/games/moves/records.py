"""Reads a `history`: an array of moves, or text such as PGN and PDN, as programs save them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from bestmove.errors import InvalidRequest, quote
from bestmove.games.text import ASSESSMENT, MOVE_NUMBER, plain
from bestmove.strict_json import read_json

SentMove: TypeAlias = int | str | Mapping[str, object]

RESULT = re.compile(r"1 ?- ?[01]|0 ?- ?[12]|2 ?- ?0|1[/⁄]2(?: ?- ?1[/⁄]2)?|\*")  # noqa: RUF001
# Some programs do not escape a quotation mark in a tag, or a backslash.
TAG = r'\[\s*(?P<name>\w+)\s*["“](?P<text>(?:[^"\\\r\n]|\\.)*|[^\r\n]*?)["”]\s*\]'
TAGGED = re.compile(r'\[\s*\w+\s*["“]')
NUMBERED = re.compile(rf"(?<![\w.-]){MOVE_NUMBER}(?!\s*$)")
SEMICOLONS = re.compile(r"; ?[0-9]+\.|;[^;]*;")  # in a single line, these part moves
NEXT_GAME = r'[\r\n][ ]?\[[ ]?[A-Z]\w*[ ]?["“]'  # a line with a tag, which no comment takes in
TOKEN = re.compile(
    rf"""(?P<tag>{TAG})
    | (?P<comment>\{{(?:(?!{NEXT_GAME})[^}}])*+\}} | (?<![^\r\n])%[^\r\n]* | ;[^\r\n]* | \$[0-9]+)
    | (?P<aside>\.+ | e\.?p\b\.?[+\#!?]*)
    | (?P<comma>,)
    | (?P<number>{MOVE_NUMBER.replace(" ", "[ ]")})
    | (?P<word>(?:
        [ ](?:[-x→]|->|to)[ ](?=\w) | (?<=[0-9])[-x][ ](?=[0-9]) | (?<=[18])\([QRBNqrbn]\)
        | [^\s,;(){{}}\[\]$\x1a]
    )+)
    | (?P<bracket>[(){{}}\[\]$])""",
    re.VERBOSE,
)
GLYPH = re.compile(rf"[!?]{{1,2}}|{ASSESSMENT}|\+\+|[+#N]")
# Tags that name other rules, with the values that mean ours.
RULES = {
    "variant": r"standard|chess|normal|from ?position|english|american|",
    "gametype": r"21\b.*",
}


@dataclass
class Phrase:
    """Words with no comma between them."""

    words: list[str] = field(default_factory=list)


@dataclass
class Record:
    """One game, of whose moves nothing is known yet but their spelling."""

    moves: list[SentMove | Phrase] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)  # by name, in small letters

    @property
    def fen(self) -> str | None:
        return self.tags.get("fen") or None


def read_record(sent: str | Iterable[SentMove]) -> Record:
    if not isinstance(sent, str):
        return Record(list(sent))
    if len(records := read_records(sent)) > 1:
        raise InvalidRequest(f"This text holds {len(records)} games. Send one at a time.")
    return check_rules(records[0])


def read_records(text: str) -> list[Record]:
    """Each game in a text, and at least one."""
    if "\0" in text:
        raise InvalidRequest("This text has NUL characters, as UTF-16 does. Save it as UTF-8.")
    if (text := plain(text)).lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return [Record(read_json(text.strip()))]
    text = re.sub("[ \t]+", " ", text.strip())
    formal = bool((tagged := TAGGED.search(text)) or NUMBERED.search(text))
    if not formal or (not tagged and len(text.splitlines()) == 1 and SEMICOLONS.search(text)):
        text = text.replace(";", ",")
    games = _Games()
    for token in _main_line(text):
        match token.lastgroup:
            case "tag":
                games.tag(token["name"].lower(), token["text"].strip())
            case "number" if formal:
                games.number(int(token[0].strip(". ")))
            case "comma":
                games.phrase = None
            case "word" if formal and games.is_result(token[0]):
                games.over = True
            case "word" | "number" if not (formal and GLYPH.fullmatch(token[0])):
                games.word(token[0])
    return games.records


def check_rules(record: Record) -> Record:
    for name, ours in RULES.items():
        if name in record.tags and not re.fullmatch(ours, record.tags[name], re.I):
            raise InvalidRequest(
                f"The {name} tag says {quote(record.tags[name])}. Only standard chess and "
                "American checkers, which is game type 21, are played here."
            )
    return record


def _main_line(text: str) -> Iterator[re.Match[str]]:
    """The tokens that are outside any variation."""
    opened: list[re.Match[str]] = []
    moved = False
    for token in TOKEN.finditer(text):
        moved |= token.lastgroup == "word"
        if token[0] == "(" and not moved:
            raise InvalidRequest(
                "In move text, round brackets hold a variation, which follows a move. Send pairs "
                'of cells as objects, such as {"from": "e2", "to": "e4"} or {"row": 1, "col": 1}.'
            )
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and opened:
            opened.pop()
        elif token.lastgroup == "bracket":
            raise _unmatched(token)
        elif not opened:
            yield token
    if opened:
        raise _unmatched(opened[0])


def _unmatched(token: re.Match[str]) -> InvalidRequest:
    faults = {
        "{": "a comment that is never closed",
        "(": "a variation that is never closed",
        "[": 'a tag that is not like [Name "text"], or an array that is not JSON',
    }
    line = len(re.findall(r"\r\n?|\n", token.string[: token.start()])) + 1
    fault = faults.get(token[0], f"a stray {token[0]}")
    return InvalidRequest(
        f"Line {line} of the moves has {fault}: {quote(token.string[token.start() :])}."
    )


class _Games:
    """Sorts tokens into games. One begins after a result, with new tags, or with move 1 again."""

    def __init__(self) -> None:
        self.records, self.over, self.words = [Record()], False, 0
        self.phrase: Phrase | None = None

    def tag(self, name: str, text: str) -> None:
        self._begin_if(self.words > 0 or (name == "event" and name in self.records[-1].tags))
        self.records[-1].tags[name] = text

    def number(self, number: int) -> None:
        self._begin_if(number == 1 and self.words > 1)

    def word(self, word: str) -> None:
        if self.over:
            raise InvalidRequest(f"After a game's result comes {quote(word)}. Put it in {{ }}.")
        if self.phrase is None:
            self.records[-1].moves.append(phrase := Phrase())
            self.phrase = phrase
        self.phrase.words.append(word)
        self.words += 1

    def is_result(self, word: str) -> bool:
        """0-0 is castling, unless the tags say that both sides lost."""
        return bool(RESULT.fullmatch(word)) or word == self.records[-1].tags.get("result")

    def _begin_if(self, anew: bool) -> None:
        if anew or self.over:
            self.records.append(Record())
            self.over, self.words, self.phrase = False, 0, None
