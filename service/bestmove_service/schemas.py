"""The fields of a play request, and the typed values that they turn into."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, pre_load

from bestmove.errors import InvalidRequest, LimitExceeded, quote
from bestmove.games import find_game
from bestmove.games.interface import AnyGame
from bestmove.search import settle_budget
from bestmove_registry.records import ACTIVE, read_reference

MAX_HISTORY = 2000
CACHE_BUSTER = "_"


@dataclass(frozen=True)
class Position:
    game: AnyGame
    state: Any  # after the request's `history`


@dataclass(frozen=True)
class Step(Position):
    action: int | str  # not yet known to be legal


@dataclass(frozen=True)
class Search(Position):
    model: int | str  # a version or an alias
    budget: int
    step: bool


def _narrow(value: object, kinds: tuple[type, ...], expected: str) -> Any:
    """Marshmallow's own fields would take 1.9 or true for 1."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) not in kinds:
        raise ValidationError(f"must be {expected}, not {quote(value)}")
    return value


class Strict(fields.Field[Any]):
    """A field that takes some JSON types as they are, and converts nothing else."""

    default_error_messages = {"required": "is required"}  # noqa: RUF012

    def __init__(self, *kinds: type, expected: str, required: bool = False) -> None:
        super().__init__(required=required)
        self.kinds, self.expected = kinds, expected

    def from_query(self, text: str) -> object:
        """What a JSON body would hold where a query holds this text."""
        if bool in self.kinds:
            return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
        if self.kinds == (int,) and re.fullmatch(r"-?[0-9]{1,100}", text):
            return int(text)
        return text

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return _narrow(value, self.kinds, self.expected)


class History(Strict):
    def __init__(self) -> None:
        super().__init__(list, expected="an array of actions")

    def from_query(self, text: str) -> object:
        return text.split(",")

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if len(super()._deserialize(value)) > MAX_HISTORY:
            raise LimitExceeded(
                f"`history` holds up to {MAX_HISTORY} actions; this one has {len(value)}. "
                "Start from a later `state`."
            )
        return [_narrow(item, (int, str), "made of actions or their names") for item in value]


class PositionSchema(Schema):
    game = Strict(str, expected="a game's id", required=True)
    state = fields.Raw(allow_none=True)  # for the game to read, or to refuse
    player = Strict(str, expected="a player's name")
    history = History()

    def load_query(self, query: Mapping[str, str]) -> Any:
        sent: dict[str, object] = dict(query)
        for name, text in query.items():
            if isinstance(field := self.fields.get(name), Strict):
                # A client that puts a null in a query gets one of these two.
                sent[name] = None if text in ("", "null") else field.from_query(text)
        return self.load(sent)

    @pre_load
    def drop_blanks(self, sent: dict[str, object], **_: object) -> dict[str, object]:
        sent.pop(CACHE_BUSTER, None)
        if unknown := [name for name in sent if name not in self.fields]:
            raise InvalidRequest(
                f"Unknown field {', '.join(map(quote, unknown[:5]))}. "
                f"This route takes {', '.join(self.fields)}."
            )
        return {name: value for name, value in sent.items() if value is not None or name == "state"}

    @post_load
    def settle(self, sent: dict[str, Any], **_: object) -> Position:
        game = find_game(sent["game"])
        board = sent["state"] if "state" in sent else game.write(game.opening)
        start = game.read(board, sent.get("player"))
        return self.build(game, game.replay(start, sent.get("history", ())), sent)

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Position:
        return Position(game, state)

    def handle_error(self, error: ValidationError, data: Any, **kwargs: Any) -> None:
        faults = (f"`{name}` {messages[0]}." for name, messages in error.messages_dict.items())
        raise InvalidRequest(" ".join(faults)) from error


class StepSchema(PositionSchema):
    action = Strict(int, str, expected="an action or its name", required=True)

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Step:
        return Step(game, state, sent["action"])


class SearchSchema(PositionSchema):
    model = Strict(int, str, expected="a version or an alias")
    budget = Strict(int, expected="a whole number")
    step = Strict(bool, expected="true or false")

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Search:
        model = read_reference(sent.get("model", ACTIVE))
        budget = settle_budget(game, sent.get("budget"))
        return Search(game, state, model, budget, sent.get("step", False))
