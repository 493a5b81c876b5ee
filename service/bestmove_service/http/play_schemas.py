"""The fields of a play request, and the typed values that they turn into."""

from dataclasses import dataclass
from typing import Any

from marshmallow import fields

from bestmove.errors import LimitExceeded
from bestmove.games import find_game
from bestmove.games.interface import AnyGame
from bestmove.games.reading.marks import check_marks
from bestmove.search import settle_budget, settle_lines
from bestmove.search.levels import settle_level, settle_seed
from bestmove_registry.records import ACTIVE, read_reference
from bestmove_service.http.schemas import Strict, StrictSchema, narrow

MAX_HISTORY = 2000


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
    by_default: bool  # neither it nor `movetime` was sent, so the model may lower it
    movetime: int | None
    lines: int | None  # as it was sent
    level: str
    seed: int | None
    step: bool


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
        return [narrow(item, (int, str), "made of actions or their names") for item in value]


class PositionSchema(StrictSchema):
    game = Strict(str, expected="a game's id", required=True)
    state = fields.Raw(allow_none=True)  # for the game to read, or to refuse
    player = Strict(str, expected="a player's name")
    marks = Strict(dict, expected='a JSON object, such as {"peg": 1, "hole": 0}')
    history = History()
    goal = Strict(str, expected="a hole's name, or `any`")

    def settle(self, sent: dict[str, Any]) -> Position:
        game = find_game(sent["game"], sent.get("goal"))
        if "state" in sent:
            start = game.read(sent["state"], sent.get("player"), sent.get("marks"))
        else:
            check_marks(game, sent.get("marks"))
            start = game.read(game.write(game.opening), sent.get("player"))
        return self.build(game, game.replay(start, sent.get("history", ())), sent)

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Position:
        return Position(game, state)


class StepSchema(PositionSchema):
    action = Strict(int, str, expected="an action or its name", required=True)

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Step:
        return Step(game, state, sent["action"])


class SearchSchema(PositionSchema):
    model = Strict(int, str, expected="a version or an alias")
    budget = Strict(int, expected="a whole number")
    movetime = Strict(int, expected="a whole number of milliseconds")
    lines = Strict(int, expected="a whole number")
    level = Strict(str, expected="a level's name")
    seed = Strict(int, expected="a whole number")
    step = Strict(bool, expected="true or false")

    def build(self, game: AnyGame, state: Any, sent: dict[str, Any]) -> Search:
        settle_lines(game, sent.get("lines"))
        return Search(
            game,
            state,
            model=read_reference(sent.get("model", ACTIVE)),
            budget=settle_budget(game, sent.get("budget"), sent.get("movetime")),
            by_default=sent.get("budget") is None and sent.get("movetime") is None,
            movetime=sent.get("movetime"),
            lines=sent.get("lines"),
            level=settle_level(sent.get("level")),
            seed=settle_seed(sent.get("seed")),
            step=sent.get("step", False),
        )
