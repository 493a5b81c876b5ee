"""The fields of a play request, and the typed values that they turn into."""

from dataclasses import dataclass, replace
from typing import Any

from marshmallow import fields

from bestmove.games import find_game
from bestmove.games.game import AnyGame
from bestmove.games.reading.marks import check_marks
from bestmove.games.reading.moves import History, play_through, start_of, too_long
from bestmove.games.reading.records import GameRecord, Phrase, read_record
from bestmove.search import settle_budget, settle_lines
from bestmove.search.levels import settle_level, settle_seed
from bestmove.search.review import MAX_PLIES
from bestmove_registry.records import ACTIVE, read_reference
from bestmove_service.http.bodies import describe_replay
from bestmove_service.http.schemas import Strict, StrictSchema, narrow

MAX_HISTORY = 2000


@dataclass(frozen=True)
class PositionRequest:
    game: AnyGame
    history: History

    @property
    def state(self) -> Any:
        return self.history.states[-1]


@dataclass(frozen=True)
class StepRequest(PositionRequest):
    after: Any  # the state that the action leads to


@dataclass(frozen=True)
class SearchRequest(PositionRequest):
    model: int | str  # a version or an alias
    budget: int | None  # as it was sent, since the default depends on the model
    movetime: int | None
    lines: int | None  # as it was sent
    level: str
    seed: int | None
    step: bool


class MoveField(Strict):
    def __init__(self, **options: Any) -> None:
        super().__init__(int, str, dict, expected="an action, its name or an object", **options)


class HistoryField(Strict):
    def __init__(self) -> None:
        super().__init__(list, str, expected="an array of moves, or their text")

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> GameRecord:
        record = read_record(super()._deserialize(value))
        if len(record.moves) > MAX_HISTORY:
            raise too_long(MAX_HISTORY)
        kinds, expected = (int, str, dict, Phrase), "made of actions, their names or objects"
        return replace(record, moves=[narrow(each, kinds, expected) for each in record.moves])


class PositionSchema(StrictSchema):
    game = Strict(str, expected="a game's id", required=True)
    state = fields.Raw(allow_none=True)  # for the game to read, or to refuse
    player = Strict(str, expected="a player's name")
    marks = Strict(dict, expected='a JSON object, such as {"peg": 1, "hole": 0}')
    history = HistoryField()
    goal = Strict(str, expected="a hole's name, or `any`")
    claim_draws = Strict(bool, expected="true or false")

    slow_when_long = True
    most_actions = MAX_HISTORY

    def settle(self, sent: dict[str, Any]) -> Any:
        game = find_game(sent["game"], sent.get("goal"), sent.get("claim_draws", True))
        record = sent.get("history") or GameRecord()
        if "state" in sent:
            start = game.read(sent["state"], sent.get("player"), sent.get("marks"))
        else:
            check_marks(game, sent.get("marks"))
            start = start_of(game, record, sent.get("player"))
        return self.build(game, play_through(game, start, record, self.most_actions), sent)

    def build(self, game: AnyGame, history: History, sent: dict[str, Any]) -> PositionRequest:
        return PositionRequest(game, history)


class ReplaySchema(PositionSchema):
    def build(self, game: AnyGame, history: History, sent: dict[str, Any]) -> Any:
        """The reply itself, since naming a long game's moves is too slow for the event loop."""
        return describe_replay(game, history)


class StepSchema(PositionSchema):
    action = MoveField(required=True)

    def build(self, game: AnyGame, history: History, sent: dict[str, Any]) -> StepRequest:
        return StepRequest(game, history, game.step(history.states[-1], sent["action"]))


class SearchSchema(PositionSchema):
    model = Strict(int, str, expected="a version or an alias")
    budget = Strict(int, expected="a whole number")
    movetime = Strict(int, expected="a whole number of milliseconds")
    lines = Strict(int, expected="a whole number")
    level = Strict(str, expected="a level's name")
    seed = Strict(int, expected="a whole number")
    step = Strict(bool, expected="true or false")

    def build(self, game: AnyGame, history: History, sent: dict[str, Any]) -> SearchRequest:
        settle_lines(game, sent.get("lines"))
        settle_budget(game, sent.get("budget"), sent.get("movetime"))
        return SearchRequest(
            game,
            history,
            model=read_reference(sent.get("model", ACTIVE)),
            budget=sent.get("budget"),
            movetime=sent.get("movetime"),
            lines=sent.get("lines"),
            level=settle_level(sent.get("level")),
            seed=settle_seed(sent.get("seed")),
            step=sent.get("step", False),
        )


class ReviewSchema(SearchSchema):
    most_actions = MAX_PLIES
