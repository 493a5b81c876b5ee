"""The flags of `bestmove train` that make up its plan, and the TOML file that can hold them."""

import tomllib
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import Any, get_args

import click
from click import Context, Option, Parameter

from bestmove.errors import InvalidRequest, quote
from bestmove.games.game import AnyGame
from bestmove_cli.shared.arguments import Number
from bestmove_training.hyperparameters import Field
from bestmove_training.plans import MAX_LAYERS, MAX_SEED, flag, make_plan
from bestmove_training.settings import FIELDS, Parent, Plan, Until

MAX_CONFIG_BYTES = 64 * 1024


class Widths(click.ParamType[tuple[int, ...]]):
    name = "N,N"

    def __init__(self, width: click.ParamType[int]) -> None:
        self._width = width

    def convert(self, value: str, param: Parameter | None, ctx: Context | None) -> tuple[int, ...]:
        if len(widths := value.split(",")) > MAX_LAYERS:
            self.fail(f"A network has up to {MAX_LAYERS} hidden layers.", param, ctx)
        return tuple(self._width(width, param, ctx) for width in widths)


def _option(flags: str, kind: click.ParamType[Any], meaning: str) -> Option:
    return Option([flags], type=kind, default=None, help=meaning)


def _choice(*names: str) -> click.ParamType[str]:
    return click.Choice(names, case_sensitive=False)


def _option_for(name: str, field: Field) -> Option:
    if field.kind == "boolean":
        return _option(f"{flag(name)}/{flag(f'no_{name}')}", click.BOOL, field.meaning)
    whole: click.ParamType[int] = click.IntRange(
        int(field.least), None if field.most is None else int(field.most)
    )
    kinds: dict[str, click.ParamType[Any]] = {
        "integer": whole,
        "number": Number(field.least, field.most, min_open=field.positive),
        "widths": Widths(whole),
        "choice": _choice(*field.choices),
    }
    return _option(flag(name), kinds[field.kind], field.meaning)


PLAN = [
    Option(
        ["--method"],
        type=str.lower,
        metavar="NAME",
        help="Such as td, supervised or table.  [default: by game]",
    ),
    _option("--seed", click.IntRange(0, MAX_SEED), "Same seed, same file.  [default: 0]"),
    _option("--until", _choice(*get_args(Until)), "Stop there; fail if --rounds come first."),
    Option(["--from"], metavar="MODEL", help="Start from this version, alias or ONNX file."),
    *starmap(_option_for, FIELDS.items()),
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


def plan_from_flags(game: AnyGame, given: dict[str, Any], parent: Parent | None) -> Plan:
    try:
        return make_plan(game, {k: v for k, v in given.items() if k != "from"}, flag, parent)
    except InvalidRequest as error:
        raise click.UsageError(str(error)) from None


def check_same(plan: Plan, game: AnyGame, given: dict[str, Any]) -> None:
    """Refuse flags that differ from the resumed run's plan. Repeating them is allowed."""
    if game is not plan.game:
        raise click.UsageError(f"The checkpoint is from {plan.game.id}, not {game.id}.")
    # An alias may have moved since the run began, so only the presence of `from` is compared.
    planned = (
        vars(plan) | asdict(plan.settings) | ({"from": given.get("from")} if plan.parent else {})
    )
    for name, value in given.items():
        if planned.get(name) != value:
            raise click.UsageError(
                f"The stopped run's {flag(name)} is {planned.get(name, 'unused')}, not {value}. "
                "Leave it out, or start a new run with another --out."
            )
