"""What a training run can be told. Nothing here needs torch."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from bestmove.games.interface import AnyGame

Method: TypeAlias = Literal["td", "supervised", "table"]
Until: TypeAlias = Literal["first-solution", "goal"]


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
    beam: int = 2  # for each of those
    noise: float = 0.1  # Gumbel, added to the logarithm of a value
    exploration: float = 0.0  # the chance that a game's step is random
    trace: float = 1.0  # λ: 0 learns from the next position's estimate, 1 from the game's end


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
    trace: float = 0.7


@dataclass(frozen=True, kw_only=True)
class QLearning(Exploring):
    games: int = 100
    exploration: float = 0.3
    final_exploration: float = 0.3


@dataclass(frozen=True, kw_only=True)
class EngineLabels(NetworkSettings):
    optimiser: Literal["muon", "adam"] = "adam"  # Muon makes too much of rare inputs
    games: int = 64  # a round
    depth: int = 2  # of the engine's search, in plies
    exploration: float = 0.06  # the chance that the side that is ahead blunders


@dataclass(frozen=True, kw_only=True)
class MinimaxLabels(NetworkSettings):
    traps: float = 0.5  # the worth of a drawn position in which a random player is sure to lose


@dataclass(frozen=True)
class Plan:
    """All that decides what comes of a run."""

    game: AnyGame
    method: Method
    settings: Hyperparameters
    seed: int
    until: Until | None = None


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
def methods(game: AnyGame) -> dict[Method, Hyperparameters]:
    """The methods in a game's `training.toml`, each with its defaults. The first is the default."""
    tables: dict[Any, Any] = tomllib.loads((game.folder / "training.toml").read_text("utf-8"))
    for table in tables.values():
        table |= {name: tuple(each) for name, each in table.items() if isinstance(each, list)}
    return {method: ALGORITHMS[table.pop("algorithm")](**table) for method, table in tables.items()}
