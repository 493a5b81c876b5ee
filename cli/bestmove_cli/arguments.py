"""Arguments and options that several commands take."""

import click

from bestmove import find_game
from bestmove.games.interface import AnyGame


class GameType(click.ParamType[AnyGame]):
    name = "game"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> AnyGame:
        return find_game(value)


game_argument = click.argument("game", type=GameType())
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
