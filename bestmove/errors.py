"""What can go wrong, each kind with the stable code that clients see."""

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
    """A failure whose message names the cause and the way out, and whose `code` names its kind."""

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
    """A package's game or a board's file is at fault. No client is ever sent this."""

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
