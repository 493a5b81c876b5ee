"""Makes a run's plan from what people set, by flag or over HTTP. Nothing here needs torch."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import AnyGame
from bestmove_training.hyperparameters import TableSettings
from bestmove_training.settings import Parent, Plan, methods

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
    if parent and isinstance(offered.get(method), TableSettings):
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
    if not offered[method].plays_openings:
        if until == "first-solution":
            raise InvalidRequest(
                f"{spell('until')} first-solution is for solitaire, with {spell('method')} td."
            )
        if tuning.get("games") == 0:
            raise InvalidRequest(f"{method} needs {spell('games')} of at least 1.")
    return Plan(game, method, replace(offered[method], **tuning), seed, until, parent)
