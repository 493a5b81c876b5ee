"""The table of training methods, and the plan of a run. Nothing here needs torch."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from bestmove.games.game import AnyGame
from bestmove_training.hyperparameters import Field, Hyperparameters
from bestmove_training.solitaire import supervised
from bestmove_training.solitaire import td as beam_td
from bestmove_training.two_player import (
    engine_labels,
    q_table,
    solver_labels,
    td,
    td_lambda,
    td_table,
)

# Each algorithm's settings, which also make its data source or its table. A game's `training.toml`
# offers an algorithm under a method's name, such as `td`.
ALGORITHMS: dict[str, type[Hyperparameters]] = {
    "beam_td": beam_td.SolitaireSelfPlay,
    "solver_labels": supervised.SolitaireLabels,
    "minimax_labels": solver_labels.MinimaxLabels,
    "engine_labels": engine_labels.EngineLabels,
    "td": td.OneStepSelfPlay,
    "td_lambda": td_lambda.TraceSelfPlay,
    "td_table": td_table.TabularTd,
    "q_learning": q_table.QLearning,
}
FIELDS: dict[str, Field] = {
    each.name: each.metadata[Field]
    for settings in ALGORITHMS.values()
    for each in fields(settings)
    if Field in each.metadata
}

Method: TypeAlias = str
Until: TypeAlias = Literal["first-solution", "goal"]
SHAPE = ("hidden", "symmetry")  # the settings that a run inherits from its parent model


@dataclass(frozen=True)
class Parent:
    """The model that a run starts from, as its card names it."""

    digest: str
    version: int | None = None  # in the registry that it came from; a file has none


@dataclass(frozen=True)
class Plan:
    """Everything that determines a run's result."""

    game: AnyGame
    method: Method
    settings: Hyperparameters
    seed: int
    until: Until | None = None
    parent: Parent | None = None


@cache
def methods(game: AnyGame, *, continued: bool = False) -> dict[Method, Hyperparameters]:
    """The methods in a game's `training.toml`, each with its defaults. The first is the default.

    A method's table `continued` has the defaults that differ for a run that starts from a model,
    and `continue_with` names such a run's default method, where that is another. In place
    of `games`, a table may give the `seconds` that they should come to in the game at hand.
    """
    tables: dict[Any, Any] = tomllib.loads(_recipe(game).read_text("utf-8"))
    if (first := tables.pop("continue_with", None)) and continued:
        tables = {first: tables[first]} | tables
    for table in tables.values():
        changes = table.pop("continued", {})
        table |= changes if continued else {}
        if seconds := table.pop("seconds", None):
            table["games"] = td_lambda.games_within(game, seconds / table["rounds"], table)
        table |= {name: tuple(each) for name, each in table.items() if isinstance(each, list)}
    return {method: ALGORITHMS[table.pop("algorithm")](**table) for method, table in tables.items()}


def _recipe(game: AnyGame) -> Path:
    """The path of the game's `training.toml`, or else of the default for its kind."""
    if game.folder and (own := game.folder / "training.toml").exists():
        return own
    return Path(__file__).with_name("recipes") / f"{game.kind}.toml"
