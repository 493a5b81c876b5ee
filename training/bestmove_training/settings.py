"""What a training run can be told. Nothing here needs torch."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from bestmove.games.interface import AnyGame

Method: TypeAlias = Literal["td", "supervised", "table"]
Until: TypeAlias = Literal["first-solution", "goal"]
SHAPE = ("hidden", "symmetry")  # what a run takes over from the model that it starts from


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    rounds: int  # each round gathers positions, then learns from them once
    learning_rate: float  # a network's warms up to this, then falls along a cosine
    symmetry: bool = True  # whether mirror images count as one position


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Hyperparameters):
    hidden: tuple[int, ...]  # the width of each hidden layer
    batch_size: int
    optimiser: Literal["muon", "adam"] = "muon"


@dataclass(frozen=True, kw_only=True)
class SolitaireSelfPlay(NetworkSettings):
    openings: int = 12  # games a round from the opening
    opening_beam: int = 24  # for the first of them; it halves for each next one, down to 1
    games: int = 48  # a round, from positions found by playing backwards
    beam: int = 1  # for each of those
    noise: float = 0.2  # Gumbel, in pegs
    softness: float = 0.2  # the temperature of the maximum over a position's moves, in pegs
    exploration: float = 0.0  # the chance that a game's step is random
    trace: float = 0.7  # λ: 0 learns from the next position's estimate, 1 from the game's end


@dataclass(frozen=True, kw_only=True)
class SolitaireLabels(NetworkSettings):
    games: int = 2048  # a round, from solvable positions


@dataclass(frozen=True, kw_only=True)
class Exploring(Hyperparameters):
    games: int = 128  # a round
    exploration: float = 1.0  # the chance that a move is random, in the first round
    final_exploration: float = 0.5  # and in the last
    discount: float = 0.9  # a ply

    def exploring(self, progress: float) -> float:
        """The chance of a random move, once this share of the run is done."""
        return self.exploration + progress * (self.final_exploration - self.exploration)


@dataclass(frozen=True, kw_only=True)
class OneStepSelfPlay(NetworkSettings, Exploring):
    pass


@dataclass(frozen=True, kw_only=True)
class TraceSelfPlay(NetworkSettings, Exploring):
    games: int = 64
    exploration: float = 0.1
    final_exploration: float = 0.03
    discount: float = 0.995
    trace: float = 0.8
    depth: int = 2  # of the search for each move, in plies


@dataclass(frozen=True, kw_only=True)
class QLearning(Exploring):
    games: int = 100
    exploration: float = 0.3
    final_exploration: float = 0.3


@dataclass(frozen=True, kw_only=True)
class EngineLabels(NetworkSettings):
    optimiser: Literal["muon", "adam"] = "adam"  # Muon makes too much of rare inputs
    games: int = 64  # a round
    depth: int = 1  # of the engine's search, in plies
    exploration: float = 0.02  # the chance that the side that is ahead blunders


@dataclass(frozen=True, kw_only=True)
class MinimaxLabels(NetworkSettings):
    traps: float = 0.5  # the worth of a drawn position in which a random player is sure to lose


@dataclass(frozen=True)
class Parent:
    """The model that a run starts from, as its card names it."""

    digest: str
    version: int | None = None  # in the registry that it came from; a file has none


@dataclass(frozen=True)
class Plan:
    """All that decides what comes of a run."""

    game: AnyGame
    method: Method
    settings: Hyperparameters
    seed: int
    until: Until | None = None
    parent: Parent | None = None


ALGORITHMS: dict[str, type[Hyperparameters]] = {
    "beam_td": SolitaireSelfPlay,
    "solver_labels": SolitaireLabels,
    "minimax_labels": MinimaxLabels,
    "engine_labels": EngineLabels,
    "td": OneStepSelfPlay,
    "td_lambda": TraceSelfPlay,
    "td_table": Exploring,
    "q_learning": QLearning,
}


@cache
def methods(game: AnyGame, *, continued: bool = False) -> dict[Method, Hyperparameters]:
    """The methods in a game's `training.toml`, each with its defaults. The first is the default.

    A method's table `continued` has the defaults that differ for a run that starts from a model,
    and `continue_with` names such a run's default method, where that is another.
    """
    tables: dict[Any, Any] = tomllib.loads(_recipe(game).read_text("utf-8"))
    if (first := tables.pop("continue_with", None)) and continued:
        tables = {first: tables[first]} | tables
    for table in tables.values():
        changes = table.pop("continued", {})
        table |= changes if continued else {}
        table |= {name: tuple(each) for name, each in table.items() if isinstance(each, list)}
    return {method: ALGORITHMS[table.pop("algorithm")](**table) for method, table in tables.items()}


def _recipe(game: AnyGame) -> Path:
    """A game that has none of its own takes the one for its kind."""
    if game.folder and (own := game.folder / "training.toml").exists():
        return own
    kind = "small" if game.small else "two_player" if game.players else "solitaire"
    return Path(__file__).with_name("recipes") / f"{kind}.toml"
