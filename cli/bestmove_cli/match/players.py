"""Finds the player that a word on the command line stands for."""

from collections.abc import Callable
from typing import Any, NamedTuple

import click

from bestmove.games.game import AnyGame, UciGame
from bestmove.grading.contract import check
from bestmove.matches.baselines import Material
from bestmove.matches.play import Player, at_random, searching
from bestmove.matches.uci import Engine, thinking
from bestmove_cli.shared.sources import find_source
from bestmove_registry.interface import Registry


class Contender(NamedTuple):
    name: str
    identity: str  # for the checkpoint's name: equal only for players that play alike
    player: Player[Any, Any]


def find_contender(
    game: AnyGame, word: str, budget: int, movetime: int, registry: Callable[[], Registry]
) -> Contender:
    if word.lower() == "random":
        return Contender("random", "random", at_random(game))
    if word.lower() == "material":
        if not game.material:
            raise click.UsageError(f"{game.id} has no material to count. Try `random`.")
        return Contender("material", "material", searching(Material(game), budget))
    if word.lower().startswith("uci:"):
        return _engine(game, word[4:], movetime)
    source = find_source(game, word, registry)
    return Contender(source.name, source.digest, searching(check(game, source.model), budget))


def _engine(game: AnyGame, described: str, movetime: int) -> Contender:
    """Start the UCI engine that is described as `PROGRAM,OPTION=VALUE,…`."""
    if not isinstance(game, UciGame):
        raise click.UsageError(f"No UCI engine plays {game.id}.")
    program, *settings = map(str.strip, described.split(","))
    pairs = (map(str.strip, setting.partition("=")) for setting in settings)
    options = {name: value for name, _, value in pairs}
    name = ", ".join([(engine := Engine(program, options)).name, *settings])
    return Contender(name, f"{name} for {movetime}", thinking(game, engine, movetime))
