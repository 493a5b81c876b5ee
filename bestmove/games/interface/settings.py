"""The settings that a game carries for the search and for grading."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class GameKind(StrEnum):
    """The kind of game, which selects its default training methods and its training goal."""

    PUZZLE = "solitaire"
    SMALL = "small"  # a two-player game that minimax can solve completely
    LARGE = "two_player"


@dataclass(frozen=True)
class Budget:
    """How many positions one search may visit."""

    default: int
    max: int
    match_share: float = 0.1  # the share of the default budget for a move in the gate's match


@dataclass(frozen=True)
class Tuning:
    """How the search treats a game. With the defaults, the two-player search prunes nothing."""

    lines: int | None = None  # how many of the best moves get an exact value; None is all
    reductions: bool = False  # late-move and internal iterative reductions, and aspiration windows
    extensions: bool = False  # check extensions: search an `unsettled` position a ply deeper
    futility_margin: float = 0  # the most that a ply is taken to gain, on the network's scale
    # How far a small slip moves the value, beside other games. It scales the aspiration window,
    # and the values at which a match calls a game drawn.
    steepness: float = 1
    level_noise: float = 1  # scales the weaker levels' temperatures; with more, they are weaker
    decided: float = 0.55  # the value at which a match gives a game up, if both players agree
    onnx_budget: float = 10_000  # caps the default budget of a model that is not dense
    # False if the search mostly ends early, and keeps every position in memory until then.
    spends_budget: bool = True
    small_mistakes: bool = True  # whether weaker levels choose moves by value, or only by rank
    # The share of the default budget that a review spends on each move; None solves the game.
    review_share: float | None = 0.6


SMALL_TUNING = Tuning(small_mistakes=False, review_share=None)
PUZZLE_TUNING = Tuning(
    onnx_budget=float("inf"), spends_budget=False, small_mistakes=False, review_share=1
)


class Questions(StrEnum):
    """How an exam is made from the rules."""

    WHOLE_GAME = "every position, labelled by minimax"
    BACKWARD = "by playing a puzzle backwards from its goal"
    FORWARD = "from games with no plain blunder, where a search proves moves wrong"


@dataclass(frozen=True)
class Exam:
    """The positions on which a game's models are graded, and the score that the gate wants."""

    questions: Path | Questions  # a CSV file, or how they are made
    # How far a score may be below its rival's and pass the gate; None where a match decides.
    tolerance: float | None
    floor: float = 0  # the least score, from 0 to 1
    # A user's game has no floor of its own. Its `alone` must lie this share of the way from what
    # random moves score to 100%.
    lead: float | None = None
    slow: bool = False  # whether its two-player rules are in Python, which takes far longer

    @property
    def by_match(self) -> bool:
        """Whether two models are compared by a match, rather than by their exam scores."""
        return self.tolerance is None

    @property
    def whole(self) -> bool:
        return self.questions is Questions.WHOLE_GAME

    @property
    def generated(self) -> bool:
        """Whether it was made for a user's game, so that a registry has to keep it."""
        return self.lead is not None
