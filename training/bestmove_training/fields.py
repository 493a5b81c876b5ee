"""The hyperparameters as people set them, by flag or over HTTP. Nothing here needs torch."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from bestmove.errors import InvalidRequest, quote
from bestmove.games.interface import AnyGame
from bestmove_training.settings import Parent, Plan, methods


@dataclass(frozen=True)
class Field:
    kind: Literal["integer", "number", "widths", "boolean", "choice"]
    meaning: str
    least: float = 0
    most: float | None = None
    positive: bool = False  # a `least` of 0 is itself too little
    served: float | None = None  # a lower `most`, for a run on a machine that also has to serve
    choices: tuple[str, ...] = ()


FIELDS = {
    "rounds": Field("integer", "How long to train.", 1, served=2000),
    "learning_rate": Field("number", "For a network, at its peak.", most=1, positive=True),
    "symmetry": Field("boolean", "Count mirror images as one position."),
    "hidden": Field("widths", "The hidden layers' widths.", 1, 2048, served=256),
    "batch_size": Field("integer", "Positions for each step of the optimiser.", 1, served=8192),
    "optimiser": Field("choice", "For the hidden layers' weights.", choices=("muon", "adam")),
    "games": Field(
        "integer", "Games a round; in solitaire, apart from the openings.", 0, 100_000, served=2048
    ),
    "exploration": Field("number", "The chance of a random move.", most=1),
    "final_exploration": Field("number", "What that chance falls to by the last round.", most=1),
    "discount": Field("number", "What a result is worth one ply earlier.", most=1, positive=True),
    "depth": Field("integer", "How many plies are searched for each move.", 1, 20, served=4),
    "traps": Field("number", "The worth of a draw that is easily lost.", most=0.5),
    "openings": Field("integer", "Games a round from the opening.", 1, 10_000, served=64),
    "opening_beam": Field(
        "integer", "The first opening's beam; it halves for each next.", 1, 10_000, served=256
    ),
    "beam": Field("integer", "The beam of the other games.", 1, 10_000, served=4),
    "noise": Field("number", "How much chance reorders a beam.", most=100),
    "softness": Field("number", "How much moves other than the best count.", most=10),
    "trace": Field("number", "λ, where 0 is one-step TD.", most=1),
}
MAX_LAYERS, SERVED_LAYERS = 16, 4
MAX_SEED = 2**63 - 1


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def make_plan(
    game: AnyGame, given: dict[str, Any], spell: Callable[[str], str], parent: Parent | None = None
) -> Plan:
    """The method's defaults, with what was `given` in their place.

    Each value is within its field's range already. `spell` writes a name as its user did.
    """
    tuning, offered = dict(given), methods(game, continued=bool(parent))
    method = tuning.pop("method", next(iter(offered)))
    seed, until = tuning.pop("seed", 0), tuning.pop("until", None)
    if parent and method == "table":
        raise InvalidRequest(f"A table cannot start from a network. Leave {spell('from')} out.")
    if method not in offered:
        why = {
            "table": "table is for two players",
            "supervised": "supervised needs a board that is small to solve",
        }.get(method, f"There is no method {quote(method)}")
        raise InvalidRequest(f"{why}. Train {game.id} with {' or '.join(offered)}.")
    defaults = asdict(offered[method])
    if strangers := [name for name in tuning if name not in defaults]:
        raise InvalidRequest(
            f"{spell(strangers[0])} has no part in {method} for {game.id}, which takes "
            f"{', '.join(map(spell, defaults))}."
        )
    if "openings" not in defaults:  # its games are its only ones, and none starts a puzzle anew
        if until == "first-solution":
            raise InvalidRequest(
                f"{spell('until')} first-solution is for solitaire, with {spell('method')} td."
            )
        if tuning.get("games") == 0:
            raise InvalidRequest(f"{method} needs {spell('games')} of at least 1.")
    return Plan(game, method, replace(offered[method], **tuning), seed, until, parent)
