"""The domain exceptions, each with the stable error code that clients see."""

import json
import reprlib
from collections.abc import Sequence

QUOTED_CHARACTERS = 40


def quote(value: object) -> str:
    """Show the start of a user's value in a message, with control characters escaped."""
    if isinstance(value, str):
        return repr(f"{value[:QUOTED_CHARACTERS]}…" if len(value) > QUOTED_CHARACTERS else value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return reprlib.Repr().repr1(value, level=1)


class BestmoveError(Exception):
    """The base exception. Its message gives the cause and the remedy, and `code` its kind."""

    code: str


class UnknownGame(BestmoveError):
    code = "unknown_game"


class UnknownModel(BestmoveError):
    code = "unknown_model"


class InvalidRequest(BestmoveError):
    code = "invalid_request"


class InvalidState(BestmoveError):
    code = "invalid_state"


class InvalidModel(BestmoveError):
    code = "invalid_model"


class InvalidGame(BestmoveError):
    """A plug-in game or a board file is faulty. This error is never sent to a client."""

    code = "invalid_game"


class LimitExceeded(BestmoveError):
    code = "limit_exceeded"


class TooLarge(BestmoveError):
    code = "too_large"


class IllegalAction(BestmoveError):
    code = "illegal_action"

    def __init__(self, detail: str, actions: Sequence[int | str] = ()) -> None:
        super().__init__(detail)
        self.actions = list(actions)
