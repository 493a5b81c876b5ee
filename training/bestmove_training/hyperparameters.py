"""What every training method's settings have in common. Nothing here needs torch."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

from bestmove.games.game import AnyGame
from bestmove_training.learners import DataSource, Learner, Student


@dataclass(frozen=True)
class Field:
    """A hyperparameter's type, help text and limits, for its flag and for HTTP."""

    kind: Literal["integer", "number", "widths", "boolean", "choice"]
    meaning: str
    least: float = 0
    most: float | None = None
    positive: bool = False  # whether 0 itself is refused
    served: float | None = None  # a lower `most`, for a run on a machine that also has to serve
    choices: tuple[str, ...] = ()


def tunable(description: Field, default: object = MISSING) -> Any:
    """Declare a hyperparameter. One with no default takes it from the game's `training.toml`."""
    return field(default=default, metadata={Field: description})


# Hyperparameters that several methods share, each method with a default of its own.
GAMES = Field(
    "integer", "Games a round; in solitaire, apart from the openings.", 0, 100_000, served=2048
)
EXPLORATION = Field("number", "The chance of a random move.", most=1)
DEPTH = Field("integer", "How many plies are searched for each move.", 1, 20, served=4)
TRACE = Field("number", "λ, where 0 is one-step TD.", most=1)


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """The settings of every method. Each round gathers positions, and then learns from them."""

    baseline: ClassVar[bool] = False  # whether it is only for comparison, and may miss the goal
    plays_openings: ClassVar[bool] = False  # whether it plays a puzzle from the opening

    rounds: int = tunable(Field("integer", "How long to train.", 1, served=2000))
    learning_rate: float = tunable(
        Field("number", "For a network, at its peak.", most=1, positive=True)
    )
    symmetry: bool = tunable(Field("boolean", "Count mirror images as one position."), True)


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Hyperparameters, ABC):
    """The settings of a method that trains a network, with warm-up and cosine rate decay."""

    weight_decay: ClassVar[float] = 0  # AdamW's

    hidden: tuple[int, ...] = tunable(
        Field("widths", "The hidden layers' widths.", 1, 2048, served=256)
    )
    batch_size: int = tunable(
        Field("integer", "Positions for each step of the optimiser.", 1, served=8192)
    )
    optimiser: Literal["muon", "adam"] = tunable(
        Field("choice", "For the hidden layers' weights.", choices=("muon", "adam")), "muon"
    )

    @property
    def logit_scale(self) -> float:
        """What turns the logits that it learns into the log-odds of a win."""
        return 1

    @abstractmethod
    def data_source(self, network: Student) -> DataSource:
        """Make the data source, which gives each round's positions and their target values."""

    def for_one_process(self, part_of: Callable[[int], int]) -> Self:
        """The settings under torchrun, where each process plays its part of a round's games."""
        if (games := getattr(self, "games", None)) is None:
            return self
        return replace(self, games=part_of(games))  # type: ignore[call-arg]


@dataclass(frozen=True, kw_only=True)
class Exploring(Hyperparameters):
    """The settings of two-player self-play that explores by random moves."""

    games: int = tunable(GAMES, 128)
    exploration: float = tunable(EXPLORATION, 1.0)
    final_exploration: float = tunable(
        Field("number", "What that chance falls to by the last round.", most=1), 0.5
    )
    discount: float = tunable(
        Field("number", "What a result is worth one ply earlier.", most=1, positive=True), 0.9
    )

    def exploring(self, progress: float) -> float:
        """The chance of a random move, once this share of the run is done."""
        return self.exploration + progress * (self.final_exploration - self.exploration)


@dataclass(frozen=True, kw_only=True)
class TableSettings(Exploring, ABC):
    """The settings of a method that fills a lookup table, which is graded but never exported."""

    @abstractmethod
    def learner(self, game: AnyGame) -> Learner: ...
