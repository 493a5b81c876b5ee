"""Arguments and options that several commands take."""

import math
from collections.abc import Callable
from typing import Any

import click

from bestmove import find_game
from bestmove.errors import BestmoveError, InvalidRequest, quote
from bestmove.games.game import AnyGame
from bestmove_registry.arguments import ALIAS
from bestmove_registry.records import read_reference


class GameType(click.ParamType[AnyGame]):
    name = "game"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> AnyGame:
        return find_game(value)


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # NaN passes any range check
            self.fail("It must be a number.", param, ctx)
        return number


def read_by(read: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    """A click callback that parses a value with `read`, and reports its errors as usage errors."""

    def callback(ctx: click.Context, param: click.Parameter, text: str | None) -> object:
        try:
            return None if text is None else read(text)
        except BestmoveError as error:
            raise click.BadParameter(str(error)) from error

    return callback


@read_by
def read_version(text: str) -> int | str:
    reference = read_reference(text.strip())
    if isinstance(reference, str) and not ALIAS.fullmatch(reference):
        raise InvalidRequest(f"{quote(text)} is neither a version's number nor an alias.")
    return reference


game_argument = click.argument("game", type=GameType())
goal_option = click.option(
    "--goal", metavar="HOLE", help="In solitaire, where the last peg must be, or `any`."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
