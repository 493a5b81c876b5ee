"""The registry's own failures."""

from typing import Any

from bestmove.errors import BestmoveError, UnknownModel, quote
from bestmove.games.game import AnyGame


class InvalidSetting(BestmoveError):
    code = "invalid_setting"


class Unauthorized(BestmoveError):
    code = "unauthorized"


class Forbidden(BestmoveError):
    code = "forbidden"


class Conflict(BestmoveError):
    code = "conflict"


class GateFailed(BestmoveError):
    code = "gate_failed"

    def __init__(self, detail: str, findings: dict[str, Any]) -> None:
        super().__init__(detail)
        self.findings = findings  # `reasons`, `match`, `grade` and `active_grade`


class MatchPending(BestmoveError):
    code = "match_pending"

    def __init__(self, detail: str, games: int = 0) -> None:
        super().__init__(detail)
        self.games = games  # played so far


class Overloaded(BestmoveError):
    code = "overloaded"


class RegistryUnavailable(BestmoveError):
    """The database cannot be used. The message is public; details for operators go in a note."""

    code = "registry_unavailable"


class ReadOnlyRegistry(RegistryUnavailable):
    """The database answers, but as a standby or in some other way that takes no write."""


def unknown_model(game: AnyGame, model: int | str) -> UnknownModel:
    if model == "active":
        return UnknownModel(f"{game.id} has no active model. {how_to_get_a_model(game)}")
    kind = "alias" if isinstance(model, str) else "version"
    return UnknownModel(
        f"{game.id} has no {kind} {quote(model)}. `bestmove models list {game.id}` shows all."
    )


def how_to_get_a_model(game: AnyGame) -> str:
    return (
        f"Run `bestmove train {game.id} --out model.onnx`, and then "
        f"`bestmove models push {game.id} model.onnx --activate`."
    )


def explain(error: BaseException) -> str:
    """An error's message with its notes, for a terminal or a log."""
    return " ".join([str(error), *getattr(error, "__notes__", ())])
