"""The flags of `bestmove train` that make up its plan, and the TOML file that can hold them."""

import math
import tomllib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

import click
from click import Context, Option, Parameter

from bestmove.errors import quote
from bestmove.games.interface import AnyGame
from bestmove_training.settings import Method, Plan, Until, methods

MAX_CONFIG_BYTES = 64 * 1024
MAX_LAYERS = 16
WIDTH: click.ParamType[int] = click.IntRange(1, 2048)


class Number(click.FloatRange):
    def convert(self, value: Any, param: Parameter | None, ctx: Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # it passes any range
            self.fail("It must be a number.", param, ctx)
        return number


class Widths(click.ParamType[tuple[int, ...]]):
    name = "N,N"

    def convert(self, value: str, param: Parameter | None, ctx: Context | None) -> tuple[int, ...]:
        if len(widths := value.split(",")) > MAX_LAYERS:
            self.fail(f"A network has up to {MAX_LAYERS} hidden layers.", param, ctx)
        return tuple(WIDTH(width, param, ctx) for width in widths)


def _option(flag: str, kind: click.ParamType[Any], meaning: str) -> Option:
    return Option([flag], type=kind, default=None, help=meaning)


def _choice(*names: str) -> click.ParamType[str]:
    return click.Choice(names, case_sensitive=False)


POSITIVE, SHARE = click.IntRange(min=1), Number(0, 1)
GAMES, BEAM = click.IntRange(0, 100_000), click.IntRange(1, 10_000)
PLAN = [
    _option("--method", _choice(*get_args(Method)), "[default: solitaire td; else supervised]"),
    _option("--seed", click.IntRange(0, 2**63 - 1), "Same seed, same file.  [default: 0]"),
    _option("--until", _choice(*get_args(Until)), "Stop there; fail if --rounds come first."),
    _option("--rounds", POSITIVE, "How long to train."),
    _option("--learning-rate", Number(0, 1, min_open=True), "For a network, at its peak."),
    _option("--symmetry/--no-symmetry", click.BOOL, "Count mirror images as one position."),
    _option("--hidden", Widths(), "The hidden layers' widths."),
    _option("--batch-size", POSITIVE, "Positions for each step of the optimiser."),
    _option("--optimiser", _choice("muon", "adam"), "For the hidden layers' weights."),
    _option("--games", GAMES, "Games a round; in solitaire, apart from --openings."),
    _option("--exploration", SHARE, "The chance of a random move."),
    _option("--final-exploration", SHARE, "Two players: what that chance falls to."),
    _option("--discount", Number(0, 1, min_open=True), "Two players: for each ply."),
    _option("--traps", Number(0, 0.5), "Two players: the worth of a draw that is easily lost."),
    _option("--openings", click.IntRange(1, 10_000), "Solitaire: games a round from the opening."),
    _option("--opening-beam", BEAM, "Solitaire: the first one's beam; it halves for each next."),
    _option("--beam", BEAM, "Solitaire: the beam of the other games."),
    _option("--noise", Number(0, 100), "Solitaire: how much chance reorders a beam."),
    _option("--trace", SHARE, "Solitaire: λ, where 0 is one-step TD."),
]


def read_config(ctx: Context, param: Parameter, path: Path | None) -> None:
    """Make a file's values the flags' defaults, so that they are checked as if typed."""
    if path is None:
        return
    with path.open("rb") as file:
        if len(saved := file.read(MAX_CONFIG_BYTES + 1)) > MAX_CONFIG_BYTES:
            raise click.BadParameter(f"{path} is larger than {MAX_CONFIG_BYTES // 1024} KiB.")
    try:
        table = tomllib.loads(saved.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"{path} is not TOML in UTF-8: {error}.") from None
    known, ctx.default_map = [str(option.name) for option in PLAN], {}
    for key, value in table.items():
        if (name := key.replace("-", "_").lower()) not in known:
            keys = ", ".join(known)
            raise click.BadParameter(f"{path} has {quote(key)}. Its keys, at the top, are: {keys}.")
        if name in ctx.default_map:
            raise click.BadParameter(f"{path} gives {name} twice.")
        ctx.default_map[name] = ",".join(map(str, value if isinstance(value, list) else [value]))


def make_plan(game: AnyGame, given: dict[str, Any]) -> Plan:
    """The method's defaults, with what was `given` in their place."""
    tuning, offered = dict(given), methods(game)
    method = tuning.pop("method", next(iter(offered)))
    seed, until = tuning.pop("seed", 0), tuning.pop("until", None)
    if method not in offered:
        why = "is for two players" if method == "table" else "needs a board that is small to solve"
        raise click.UsageError(f"{method} {why}. Train {game.id} with {' or '.join(offered)}.")
    defaults = asdict(offered[method])
    if strangers := [name for name in tuning if name not in defaults]:
        raise click.UsageError(
            f"{_flag(strangers[0])} has no part in {method} for {game.id}, which takes "
            f"{', '.join(map(_flag, defaults))}."
        )
    if "openings" not in defaults:  # its games are its only ones, and none starts a puzzle anew
        if until == "first-solution":
            raise click.UsageError("--until first-solution is for solitaire, with --method td.")
        if tuning.get("games") == 0:
            raise click.UsageError(f"{method} needs --games of at least 1.")
    return Plan(game, method, replace(offered[method], **tuning), seed, until)


def check_same(plan: Plan, game: AnyGame, given: dict[str, Any]) -> None:
    """A resumed run keeps its plan. Its flags may be repeated, but not changed."""
    if game is not plan.game:
        raise click.UsageError(f"The checkpoint is from {plan.game.id}, not {game.id}.")
    planned = vars(plan) | asdict(plan.settings)
    for name, value in given.items():
        if planned.get(name) != value:
            raise click.UsageError(
                f"The stopped run's {_flag(name)} is {planned.get(name, 'unused')}, not {value}. "
                "Leave it out, or start a new run with another --out."
            )


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
